#include "engine/platform/process.h"

#include "engine/platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <bit>
#include <vector>

namespace ocellus::platform {
namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void require(bool succeeded)
{
    if (!succeeded)
        throw std::system_error(lastError());
}

struct Pipe {
    OwnedHandle source, sink;

    Pipe()
    {
        constexpr DWORD bufferBytes = 1 << 20;
        HANDLE readEnd = nullptr;
        HANDLE writeEnd = nullptr;
        require(::CreatePipe(&readEnd, &writeEnd, nullptr, bufferBytes));
        source.reset(readEnd);
        sink.reset(writeEnd);
    }
};

/// Null if `handle` is not valid.
OwnedHandle duplicate(HANDLE handle, bool isInherited)
{
    HANDLE self = ::GetCurrentProcess();
    HANDLE copy = nullptr;
    if (handle != INVALID_HANDLE_VALUE)
        ::DuplicateHandle(self, handle, self, &copy, 0, isInherited, DUPLICATE_SAME_ACCESS);
    return OwnedHandle(copy);
}

Stream unbufferedStream(OwnedHandle handle, const char* mode)
{
    const int descriptor = ::_open_osfhandle(std::bit_cast<std::intptr_t>(handle.release()), _O_BINARY | _O_NOINHERIT);
    Stream stream(::_fdopen(descriptor, mode), std::fclose);
    if (!stream)
        throw std::system_error(errno, std::generic_category());
    std::setvbuf(stream.get(), nullptr, _IONBF, 0);
    return stream;
}

/// Windows kills the job's processes when its last handle closes, which it does however this program ends.
OwnedHandle makeJob()
{
    OwnedHandle job(::CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{
        .BasicLimitInformation = {.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE}};
    require(job && ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits));
    return job;
}

/// Starts the program inside the job. It inherits only its three standard streams, and so no other worker's pipes.
OwnedHandle launch(const std::string& path, HANDLE job, HANDLE input, HANDLE output)
{
    OwnedHandle errors = duplicate(::GetStdHandle(STD_ERROR_HANDLE), true);
    if (!errors)
        errors = duplicate(openShared("NUL", GENERIC_WRITE).get(), true);
    const std::array<OwnedHandle, 3> owned{duplicate(input, true), duplicate(output, true), std::move(errors)};
    std::array streams{owned[0].get(), owned[1].get(), owned[2].get()};

    constexpr DWORD attributeCount = 2;
    constexpr DWORD_PTR jobListAttribute = 0x2000D; // PROC_THREAD_ATTRIBUTE_JOB_LIST, which MinGW 10 lacks
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, attributeCount, 0, &size);
    std::vector<std::byte> storage(size);
    auto* list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
    require(::InitializeProcThreadAttributeList(list, attributeCount, 0, &size));
    const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&::DeleteProcThreadAttributeList)> listOwner(
        list, ::DeleteProcThreadAttributeList);
    require(::UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(), sizeof streams,
                                        nullptr, nullptr) &&
            ::UpdateProcThreadAttribute(list, 0, jobListAttribute, &job, sizeof job, nullptr, nullptr));

    STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                           .dwFlags = STARTF_USESTDHANDLES,
                                           .hStdInput = streams[0],
                                           .hStdOutput = streams[1],
                                           .hStdError = streams[2]},
                           .lpAttributeList = list};
    const bool hasConsole = ::GetConsoleOutputCP() != 0;
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP | (hasConsole ? 0 : DETACHED_PROCESS);
    PROCESS_INFORMATION started{};
    require(::CreateProcessW(toWide(path).c_str(), nullptr, nullptr, nullptr, TRUE, flags, nullptr, nullptr,
                             &startup.StartupInfo, &started));
    ::CloseHandle(started.hThread);
    return OwnedHandle(started.hProcess);
}

void redirectToNull(std::FILE* stream, int flags)
{
    const int null = ::_open("NUL", flags);
    ::_dup2(null, ::_fileno(stream));
    ::_close(null);
}

} // namespace

// Slurm has no programs for Windows.
std::optional<ProgramOutput> runSlurmProgram(const std::string& /*name*/, std::span<const std::string> /*arguments*/,
                                             const std::map<std::string, std::string>& /*environment*/)
{
    return std::nullopt;
}

struct PipedProcess::Handles {
    OwnedHandle job, process;
    Stream input{nullptr, nullptr}, output{nullptr, nullptr};
};

PipedProcess::PipedProcess(const std::string& path) : handles_(std::make_unique<Handles>())
{
    Pipe input;
    Pipe output;
    handles_->input = unbufferedStream(std::move(input.sink), "wb");
    handles_->output = unbufferedStream(std::move(output.source), "rb");
    handles_->job = makeJob();
    handles_->process = launch(path, handles_->job.get(), input.source.get(), output.sink.get());
}

PipedProcess::~PipedProcess()
{
    handles_->input.reset();
    ::WaitForSingleObject(handles_->process.get(), INFINITE);
}

std::FILE* PipedProcess::input() const
{
    return handles_->input.get();
}

std::FILE* PipedProcess::output() const
{
    return handles_->output.get();
}

void PipedProcess::kill() const
{
    ::TerminateJobObject(handles_->job.get(), EXIT_FAILURE);
}

std::string PipedProcess::waitForExit()
{
    constexpr DWORD firstExceptionCode = 0x80000000;
    DWORD code = 0;
    ::WaitForSingleObject(handles_->process.get(), INFINITE);
    ::GetExitCodeProcess(handles_->process.get(), &code);
    if (code == EXCEPTION_ACCESS_VIOLATION)
        return "crashed (Access violation)";
    return code >= firstExceptionCode ? fmt::format("crashed (exception 0x{:X})", code)
                                      : fmt::format("ended its process with exit code {}", code);
}

ParentPipes takeOverStandardStreams()
{
    // A crash ends the worker at once, with no dialog.
    ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    ::SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* /*exception*/) -> LONG { return EXCEPTION_EXECUTE_HANDLER; });

    const ParentPipes pipes{unbufferedStream(duplicate(::GetStdHandle(STD_INPUT_HANDLE), false), "rb").release(),
                            unbufferedStream(duplicate(::GetStdHandle(STD_OUTPUT_HANDLE), false), "wb").release()};
    // A library that loads asks for the type of standard input, and would wait as long as a read from that pipe does.
    redirectToNull(stdin, _O_RDONLY);
    ::_dup2(::_fileno(stderr), ::_fileno(stdout));
    redirectToNull(stderr, _O_WRONLY);
    return pipes;
}

} // namespace ocellus::platform
