// The life of an object: one allocation, a count of references and a label.
#pragma once

#include "api/rules.h"
#include "backend/backend.h"
#include "base/system/host.h"
#include "base/system/process.h"

// Returns `size` zeroed bytes that begin with a `backend_object`. `device`, `label` and `destroy`
// may be NULL. `destroy` must cope with an object that was only partly made.
void *api_object_create(size_t size, pw_device *device, const char *label,
                        void (*destroy)(void *object), pw_error *error);

// The end of a `create` function: returns the object, or releases it and returns NULL.
void *api_object_finish(void *object, bool succeeded);

// Retains an object that was found through a weak reference, unless it is being destroyed.
bool api_try_retain(struct backend_object *object);

// Releases an object, unless that would destroy it.
bool api_try_release(struct backend_object *object);

// Its label, or a word that stands in for one in a message.
const char *api_name(const void *object);

// Fails unless `object` is there and belongs to `device`.
bool api_check_device(const pw_device *device, const void *object, const char *what,
                      pw_error *error);
