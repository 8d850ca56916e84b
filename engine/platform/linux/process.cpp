#include "engine/platform/process.h"

#include "engine/base/error.h"
#include "engine/base/task_queue.h"

#include <boost/process.hpp>
#include <boost/process/extend.hpp>
#include <fcntl.h>
#include <sys/resource.h>

#include <csignal>
#include <list>
#include <mutex>

namespace ocellus::platform {
namespace {

namespace bp = boost::process;

/// Boost's own pipes would leak into programs that are started later, and so stay open after a crash.
bp::pipe makePipe()
{
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category());
    return bp::pipe(ends[0], ends[1]); // NOLINT(modernize-return-braced-init-list): the constructor is explicit
}

template <typename... Properties>
bp::child launch(Properties&&... properties)
{
    // The command line blocks the signals that it waits for, and a child would inherit that.
    const auto unblockSignals = [](auto& /*executor*/) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
    };
    // A concurrent launch could inherit the pipe on which Boost waits for this one.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    return bp::child(std::forward<Properties>(properties)..., bp::extend::on_exec_setup(unblockSignals));
}

std::string readToEnd(bp::pipe& pipe)
{
    bp::ipstream stream(std::move(pipe));
    return {std::istreambuf_iterator<char>(stream), {}};
}

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Stream unbufferedStream(int descriptor, const char* mode)
{
    Stream stream(::fdopen(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0), mode), std::fclose);
    if (!stream)
        throw std::system_error(errno, std::generic_category());
    std::setvbuf(stream.get(), nullptr, _IONBF, 0);
    return stream;
}

} // namespace

std::optional<ProgramOutput> runSlurmProgram(const std::string& name, std::span<const std::string> arguments,
                                             const std::map<std::string, std::string>& environment)
{
    const auto path = bp::search_path(name);
    if (path.empty())
        return std::nullopt;
    // Boost 1.74's own environment class reads past the end of short entries.
    std::list<std::string> entries;
    std::vector<char*> variables;
    variables.reserve(environment.size() + 1);
    for (const auto& [variable, value] : environment)
        variables.push_back(entries.emplace_back(fmt::format("{}={}", variable, value)).data());
    variables.push_back(nullptr);
    const auto setEnvironment = [&variables](auto& executor) { executor.env = variables.data(); };
    bp::pipe output = makePipe();
    bp::pipe errors = makePipe();
    bp::child child =
        launch(path, bp::args(std::vector(arguments.begin(), arguments.end())), bp::extend::on_setup(setEnvironment),
               bp::std_in<bp::null, bp::std_out> output, bp::std_err > errors);

    // Read both at once, or the program could block on the one that is full.
    TaskQueue reader;
    std::future<std::string> errorText = reader.run([&errors] { return readToEnd(errors); });
    ProgramOutput result{.output = readToEnd(output), .errors = errorText.get()};
    child.wait();
    result.succeeded = child.native_exit_code() == 0;
    return result;
}

struct PipedProcess::Handles {
    bp::child child;
    Stream input{nullptr, nullptr}, output{nullptr, nullptr};
};

PipedProcess::PipedProcess(const std::string& path) : handles_(std::make_unique<Handles>())
{
    bp::pipe input = makePipe();
    bp::pipe output = makePipe();
    handles_->input = unbufferedStream(input.native_sink(), "wb");
    handles_->output = unbufferedStream(output.native_source(), "rb");
    handles_->child = launch(bp::exe(path), bp::std_in<input, bp::std_out> output,
                             bp::extend::on_exec_setup([](auto& /*executor*/) { ::setpgid(0, 0); }));
}

PipedProcess::~PipedProcess()
{
    handles_->input.reset();
    std::error_code ignored;
    handles_->child.wait(ignored);
}

std::FILE* PipedProcess::input() const
{
    sigset_t brokenPipe;
    sigemptyset(&brokenPipe);
    sigaddset(&brokenPipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &brokenPipe, nullptr);
    return handles_->input.get();
}

std::FILE* PipedProcess::output() const
{
    return handles_->output.get();
}

void PipedProcess::kill() const
{
    ::kill(-handles_->child.id(), SIGKILL);
}

std::string PipedProcess::waitForExit()
{
    std::error_code ignored;
    handles_->child.wait(ignored);
    const int status = handles_->child.native_exit_code();
    return WIFSIGNALED(status) ? fmt::format("crashed ({})", ::strsignal(WTERMSIG(status)))
                               : fmt::format("ended its process with exit code {}", WEXITSTATUS(status));
}

ParentPipes takeOverStandardStreams()
{
    const rlimit noCoreDump{};
    ::setrlimit(RLIMIT_CORE, &noCoreDump);
    std::signal(SIGTTOU, SIG_IGN); // This process group is not the terminal's.
    std::FILE* toParent = unbufferedStream(STDOUT_FILENO, "wb").release();
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    ::dup2(::open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    return {stdin, toParent};
}

} // namespace ocellus::platform
