#pragma once

#include <string>
#include <vector>

namespace ocellus::sandbox {

class KernelSource;

/// One error, warning or note from the OpenCL compiler.
struct BuildDiagnostic {
    enum class Severity { Note, Warning, Error };

    Severity severity = Severity::Note;
    std::string file;
    int line = 0, column = 0; ///< 1-based; 0 if unknown
    std::string text;
};

/// The compiler's log, with the original file names and line numbers restored.
std::string readableLog(std::string_view log, const KernelSource& source);
std::vector<BuildDiagnostic> parseDiagnostics(std::string_view log, const KernelSource& source);

} // namespace ocellus::sandbox
