# Writes OUTPUT, a C++ source that holds the text of each of FILES. Run by ocellus_embed().

set(entries "")
foreach(name IN LISTS FILES)
    file(READ ${name} text)
    string(APPEND entries "        {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"engine/base/embedded.h\"

std::span<const ocellus::EmbeddedFile> ocellus::base::${FUNCTION}()
{
    static constexpr EmbeddedFile files[] = {
${entries}    };
    return files;
}
")
