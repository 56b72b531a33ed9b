# Writes the files in NAMES to OUTPUT as a C table called SYMBOL. Run by pewter_embed.
set(entries "")
foreach(name IN LISTS NAMES)
    file(READ ${name} digits HEX)
    file(SIZE ${name} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
    string(APPEND entries "    {\"${name}\", \"${escaped}\", ${size}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n"
                     "const struct embedded_file ${SYMBOL}[] = {\n${entries}    {0},\n};\n")
