#pragma once

#include <string>
#include <vector>

namespace ocellus {

class KernelSource;

/// One message of a compiler.
struct BuildDiagnostic {
    enum class Severity { Note, Warning, Error };

    Severity severity = Severity::Note;
    std::string file;
    int line = 0, column = 0; ///< From 1; 0 if unknown
    std::string text;
};

/// What a compiler said of the source, with the files' own names and lines.
std::string readableLog(std::string_view log, const KernelSource& source);
std::vector<BuildDiagnostic> parseDiagnostics(std::string_view log, const KernelSource& source);

} // namespace ocellus
