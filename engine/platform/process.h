#pragma once

#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace ocellus::platform {

/// How a program ended, and what it printed.
struct ProgramOutput {
    bool succeeded = false;
    std::string output, errors;
};

/// Runs a program such as sbatch to its end, with exactly these environment variables. None if it is not on the PATH.
std::optional<ProgramOutput> runSlurmProgram(const std::string& name, std::span<const std::string> arguments,
                                             const std::map<std::string, std::string>& environment);

/// A running program whose standard input and output are pipes. It is in a process group of its own, so that Ctrl-C
/// does not reach it. The destructor waits for it to end.
class PipedProcess {
public:
    explicit PipedProcess(const std::string& path);
    ~PipedProcess();
    PipedProcess(const PipedProcess&) = delete;
    PipedProcess& operator=(const PipedProcess&) = delete;

    /// Unbuffered. A write to a process that has ended fails, and raises no signal on the calling thread.
    std::FILE* input() const;
    std::FILE* output() const;

    /// Kills the program and those that it started, without waiting. Another thread may be using the pipes.
    void kill() const;

    /// Waits for the end, and describes it, as in "crashed (Segmentation fault)".
    std::string waitForExit();

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

struct ParentPipes {
    std::FILE* input;
    std::FILE* output;
};

/// For the program that a PipedProcess starts. Returns the streams from and to the parent, and moves standard output to
/// standard error, so that a kernel's printf cannot corrupt them. Drivers' own messages and core dumps are discarded.
ParentPipes takeOverStandardStreams();

} // namespace ocellus::platform
