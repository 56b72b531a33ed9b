// An entry is a file named by its key. It is written under another name and then renamed, so other
// processes see all of it or none, and it carries a checksum, so damage only costs a compilation.
// Entries are spread over several folders, so that keeping within the size limit reads few names.
#include "base/system/disk_cache.h"

#include "base/memory.h"
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

// ---- Where entries are

static uint64_t hash_build_id_note(const struct dl_phdr_info *module, const ElfW(Phdr) * segment) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const char *next = (const char *)(module->dlpi_addr + segment->p_vaddr);
    const char *end = next + segment->p_memsz;
    while (next + sizeof(ElfW(Nhdr)) <= end) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)next;
        const char *contents = next + sizeof *note + align_up(note->n_namesz, 4);
        if (note->n_type == NT_GNU_BUILD_ID) {
            return XXH3_64bits(contents, note->n_descsz);
        }
        next = contents + align_up(note->n_descsz, 4);
    }
    return 0;
}

static int find_own_build_id(struct dl_phdr_info *module, size_t size, void *result) {
    (void)size;
    uintptr_t own_address = (uintptr_t)find_own_build_id - module->dlpi_addr;
    bool is_own = false;
    uint64_t build_id = 0;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        is_own |= segment->p_type == PT_LOAD && own_address - segment->p_vaddr < segment->p_memsz;
        if (segment->p_type == PT_NOTE && !build_id) {
            build_id = hash_build_id_note(module, segment);
        }
    }
    *(uint64_t *)result = is_own ? build_id : 0;
    return is_own;
}

// False if there is to be no cache. Another build of Pewter may generate other code for the same
// key, so the name depends on the build too.
static bool find_entry(struct disk_cache_key key, char path[PATH_MAX]) {
    const char *setting = getenv("PEWTER_CACHE");
    if (setting && strcmp(setting, "off") == 0) {
        return false;
    }
    const char *root = getenv("XDG_CACHE_HOME");
    bool has_root = root && root[0] == '/';
    root = has_root ? root : getenv("HOME");
    uint64_t build_id = 0;
    dl_iterate_phdr(find_own_build_id, &build_id);
    if (!root || root[0] != '/' || !build_id) {
        return false;
    }
    XXH128_hash_t name = XXH3_128bits_withSeed(key.words, sizeof key.words, build_id);
    int length = snprintf(path, PATH_MAX, "%s%s/pewter/%s/%x/%016" PRIx64 "%016" PRIx64, root,
                          has_root ? "" : "/.cache", key.kind,
                          (unsigned)(name.low64 % DISK_CACHE_FOLDERS), name.high64, name.low64);
    return length < PATH_MAX;
}

// Covers the key, so that a file under the wrong name is not taken.
static uint64_t checksum(struct disk_cache_key key, const struct disk_cache_entry *entry) {
    uint64_t seed = XXH3_64bits_withSeed(entry->head, entry->head_size, key.words[0]);
    return XXH3_64bits_withSeed(entry->body, entry->body_size, seed);
}

// ---- Loading

static bool read_entry(int file, struct disk_cache_key key, struct disk_cache_entry *entry) {
    struct stat status;
    uint64_t sum = 0;
    // The entry is about to be run, so it must be this user's own.
    if (fstat(file, &status) != 0 || status.st_uid != geteuid() ||
        (size_t)status.st_size <= sizeof sum + entry->head_size ||
        status.st_size > DISK_CACHE_FOLDER_BYTES) {
        return false;
    }
    entry->body_size = status.st_size - sizeof sum - entry->head_size;
    entry->body = memory_resize(NULL, 1, entry->body_size);
    struct iovec parts[] = {
        {&sum, sizeof sum}, {entry->head, entry->head_size}, {entry->body, entry->body_size}};
    return entry->body && readv(file, parts, COUNT_OF(parts)) == status.st_size &&
           checksum(key, entry) == sum;
}

bool disk_cache_load(struct disk_cache_key key, struct disk_cache_entry *entry) {
    char path[PATH_MAX];
    int file = find_entry(key, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0) {
        return false;
    }
    struct disk_cache_entry found = {entry->head, entry->head_size};
    bool is_loaded = read_entry(file, key, &found);
    if (is_loaded) {
        futimens(file, NULL); // Marks it as recently used.
        *entry = found;
    } else {
        memory_free(found.body);
    }
    close(file);
    return is_loaded;
}

// ---- Storing

static void make_parent_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

// Removes the folder's oldest file if the folder is too large. Returns whether it did.
static bool evict_one(DIR *folder) {
    char oldest_name[NAME_MAX + 1] = "";
    time_t oldest_time = 0;
    uint64_t total = 0;
    rewinddir(folder);
    for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode)) {
            continue;
        }
        total += align_up(status.st_size, 4096);
        if (!oldest_name[0] || status.st_mtime < oldest_time) {
            snprintf(oldest_name, sizeof oldest_name, "%s", entry->d_name);
            oldest_time = status.st_mtime;
        }
    }
    return total > DISK_CACHE_FOLDER_BYTES && unlinkat(dirfd(folder), oldest_name, 0) == 0;
}

static void trim_folder_of(char *path) {
    *strrchr(path, '/') = '\0';
    DIR *folder = opendir(path);
    if (folder) {
        while (evict_one(folder)) {
        }
        closedir(folder);
    }
}

void disk_cache_store(struct disk_cache_key key, const struct disk_cache_entry *entry) {
    char path[PATH_MAX];
    char temporary[PATH_MAX + 8];
    if (!find_entry(key, path)) {
        return;
    }
    make_parent_folders(path);
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0) {
        return;
    }
    uint64_t sum = checksum(key, entry);
    struct iovec parts[] = {
        {&sum, sizeof sum}, {entry->head, entry->head_size}, {entry->body, entry->body_size}};
    bool written = writev(file, parts, COUNT_OF(parts)) ==
                   (ssize_t)(sizeof sum + entry->head_size + entry->body_size);
    if (close(file) != 0 || !written || rename(temporary, path) != 0) {
        unlink(temporary);
    }
    trim_folder_of(path);
}
