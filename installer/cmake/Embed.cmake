# Writes OUTPUT, a C++ source that holds the text of each of FILES. Run by ocellus_embed().

# The suffix "sv" gives each text its length. Counting it at compile time would exceed Clang's limit on steps.
set(entries "")
foreach(name IN LISTS FILES)
    file(READ ${name} text)
    string(APPEND entries "        {\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"engine/base/embedded.h\"

std::span<const ocellus::EmbeddedFile> ocellus::base::${FUNCTION}()
{
    using namespace std::string_view_literals;
    static constexpr EmbeddedFile files[] = {
${entries}    };
    return files;
}
")
