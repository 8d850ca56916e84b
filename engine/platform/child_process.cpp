#include "engine/platform/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace ocellus::platform {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view childFlag = "--child-process";
constexpr int childSocket = 3;

struct Header {
    std::size_t length = 0;
    int errorKind = 0; ///< An ErrorKind, or 0. If set, the message is the error's text
};

struct ConnectionClosed : std::exception {};

/// One end of a socket. `beforeWaiting` may throw, to give up.
class Pipe {
public:
    Pipe(int socket, std::function<void()> beforeWaiting) : socket_(socket), beforeWaiting_(std::move(beforeWaiting)) {}

    void send(const std::string& bytes, int errorKind = 0) const
    {
        const Header header{bytes.size(), errorKind};
        const auto write = [this](const char* at, std::size_t count) {
            return ::send(socket_, at, count, MSG_NOSIGNAL | MSG_DONTWAIT);
        };
        move(reinterpret_cast<const char*>(&header), sizeof header, POLLOUT, write);
        move(bytes.data(), bytes.size(), POLLOUT, write);
    }

    std::pair<std::string, int> receive() const
    {
        const auto read = [this](char* at, std::size_t count) { return ::recv(socket_, at, count, MSG_DONTWAIT); };
        Header header;
        move(reinterpret_cast<char*>(&header), sizeof header, POLLIN, read);
        std::string bytes(header.length, '\0');
        move(bytes.data(), bytes.size(), POLLIN, read);
        return {std::move(bytes), header.errorKind};
    }

private:
    template <typename Byte, typename Transfer>
    void move(Byte* at, std::size_t count, short readiness, Transfer transfer) const
    {
        constexpr int pollIntervalMs = 50;
        while (count > 0) {
            const ssize_t moved = transfer(at, count);
            if (moved > 0) {
                at += moved;
                count -= moved;
                continue;
            }
            if (moved == 0 || (errno != EAGAIN && errno != EINTR))
                throw ConnectionClosed();
            if (beforeWaiting_)
                beforeWaiting_();
            pollfd wanted{socket_, readiness, 0};
            ::poll(&wanted, 1, beforeWaiting_ ? pollIntervalMs : -1);
        }
    }

    int socket_;
    std::function<void()> beforeWaiting_;
};

} // namespace

void ChildProcess::start()
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Error(ErrorKind::Device, "Cannot start a child process for OpenCL: {}", errnoMessage());

    // Keep a kernel's printf out of the data on standard output, and discard the drivers' noise on standard error.
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], childSocket);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

    // Use a separate process group, so that Ctrl-C is not mistaken for a crash.
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    std::string name = "ocellus";
    std::string flag(childFlag);
    const std::array<char*, 3> argv{name.data(), flag.data(), nullptr};
    const int failure = ::posix_spawn(&process_, "/proc/self/exe", &files, &attributes, argv.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    ::close(ends[1]);
    if (failure != 0) {
        ::close(ends[0]);
        throw Error(ErrorKind::Device, "Cannot start a child process for OpenCL: {}",
                    std::generic_category().message(failure));
    }
    socket_ = ends[0];
}

void ChildProcess::stop()
{
    if (!isRunning())
        return;
    ::kill(-process_, SIGKILL);
    ::close(std::exchange(socket_, -1));
    // A process that is stuck in a driver may take long to die.
    std::thread([process = process_] { ::waitpid(process, nullptr, 0); }).detach();
}

std::string ChildProcess::reapAndDescribeExit()
{
    ::kill(-process_, SIGKILL);
    ::close(std::exchange(socket_, -1));
    int status = 0;
    ::waitpid(process_, &status, 0);
    return WIFSIGNALED(status) ? fmt::format("crashed ({})", ::strsignal(WTERMSIG(status)))
                               : fmt::format("ended its process with exit code {}", WEXITSTATUS(status));
}

IpcMessage ChildProcess::call(const IpcMessage& request, const WaitOptions& waitOptions)
{
    if (!isRunning())
        start();
    const Pipe pipe(socket_, [&, start = Clock::now()] {
        constexpr auto grace = 1500ms;
        if (Clock::now() - start > waitOptions.limit)
            throw ChildProcessError(ErrorKind::Device, "did not finish within {} s", waitOptions.limit.count());
        if (Clock::now() - start > grace && waitOptions.isCancelled && waitOptions.isCancelled())
            throw ChildProcessError(ErrorKind::Device, "was stopped");
    });
    std::pair<std::string, int> reply;
    try {
        pipe.send(request.bytes());
        reply = pipe.receive();
    } catch (const ConnectionClosed&) {
        throw ChildProcessError(ErrorKind::Device, "{}", reapAndDescribeExit());
    } catch (...) {
        stop();
        throw;
    }
    if (reply.second != 0)
        throw Error(static_cast<ErrorKind>(reply.second), "{}", reply.first);
    return IpcMessage(std::move(reply.first));
}

bool isChildProcess(int argc, char** argv)
{
    return argc == 2 && argv[1] == childFlag;
}

void runChildLoop(const std::function<IpcMessage(ChildRequest, IpcMessage&)>& answer)
{
    const rlimit noCoreDump{};
    ::setrlimit(RLIMIT_CORE, &noCoreDump);
    ::fcntl(childSocket, F_SETFD, FD_CLOEXEC);
    std::signal(SIGTTOU, SIG_IGN);
    std::thread([] {
        pollfd hangUp{childSocket, POLLRDHUP, 0};
        while (::poll(&hangUp, 1, -1) <= 0) {
        }
        std::_Exit(0);
    }).detach();

    const Pipe pipe(childSocket, {});
    try {
        while (true) {
            IpcMessage request(pipe.receive().first);
            try {
                pipe.send(answer(request.take<ChildRequest>(), request).bytes());
            } catch (...) {
                pipe.send(currentError().what(), static_cast<int>(currentError().kind()));
            }
        }
    } catch (const ConnectionClosed&) {
        std::_Exit(0);
    }
}

} // namespace ocellus::platform
