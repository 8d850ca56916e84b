#include "tests/cli/linux/slurm_cluster.h"

#include "engine/platform/files.h"

#include <QStandardPaths>
#include <QTest>
#include <netinet/in.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace ocellus::test {
namespace {

constexpr std::string_view configuration = R"(ClusterName=tests
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={1}
SlurmdPort={2}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={3}
SlurmdUser={3}
AuthInfo=socket={0}/munge.socket
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:1
PartitionName=all Nodes=node Default=YES State=UP
)";

/// Daemons are not on an ordinary user's path.
QString find(const QString& program)
{
    const QString onPath = QStandardPaths::findExecutable(program);
    return onPath.isEmpty() ? QStandardPaths::findExecutable(program, {"/usr/sbin"}) : onPath;
}

std::array<int, 2> freePorts()
{
    const std::array sockets{::socket(AF_INET, SOCK_STREAM, 0), ::socket(AF_INET, SOCK_STREAM, 0)};
    std::array<int, 2> ports{};
    std::ranges::transform(sockets, ports.begin(), [](int socket) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto* any = reinterpret_cast<sockaddr*>(&address);
        if (::bind(socket, any, size) != 0 || ::getsockname(socket, any, &size) != 0)
            throw Error(ErrorKind::File, "there is no free port: {}", errnoMessage());
        return ntohs(address.sin_port);
    });
    std::ranges::for_each(sockets, ::close);
    return ports;
}

} // namespace

bool SlurmCluster::isInstalled()
{
    return std::ranges::none_of(std::array{"munged", "slurmctld", "slurmd", "sbatch"},
                                [](const char* program) { return find(program).isEmpty(); });
}

SlurmCluster::SlurmCluster()
{
    constexpr int timeoutMs = 60'000;
    configure();
    const auto pathOption = [this](const char* option, const char* name) { return option + folder_.filePath(name); };
    outputOf("mungekey --create " + pathOption("--keyfile=", "munge.key"));
    start(daemons_.emplace_back(), "munged",
          {"--foreground", "--force", pathOption("--key-file=", "munge.key"), pathOption("--socket=", "munge.socket"),
           pathOption("--pid-file=", "munge.pid"), pathOption("--seed-file=", "munge.seed")});
    bool isUp = QTest::qWaitFor([this] { return QFile::exists(folder_.filePath("munge.socket")); }, timeoutMs);
    start(daemons_.emplace_back(), "slurmctld", {"-D"});
    start(daemons_.emplace_back(), "slurmd", {"-D", "-N", "node"});
    isUp = isUp && QTest::qWaitFor([this] { return outputOf("sinfo --noheader --format=%t") == "idle"; }, timeoutMs);
    if (isUp)
        return;
    std::string logs;
    for (QProcess& daemon : daemons_)
        logs += daemon.readAll().right(600).toStdString();
    stop();
    throw Error(ErrorKind::File, "Slurm did not start:\n{}", logs);
}

SlurmCluster::~SlurmCluster()
{
    outputOf("scancel --me");
    stop();
}

void SlurmCluster::configure() const
{
    const auto [controllerPort, nodePort] = freePorts();
    const std::string slurm = fmt::format(configuration, folder_.path().toStdString(), controllerPort, nodePort,
                                          ::getpwuid(::getuid())->pw_name);
    for (const auto& [name, text] : {std::pair("slurm.conf", slurm), {"gres.conf", "Name=gpu File=/dev/null\n"}}) {
        platform::StagedFile file(folder_.filePath(name).toStdString());
        file.append(text);
        file.commit();
    }
}

void SlurmCluster::start(QProcess& process, const QString& program, const QStringList& arguments) const
{
    process.setEnvironment(QProcess::systemEnvironment() << variable());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setWorkingDirectory(folder_.path());
    process.setChildProcessModifier([] { ::prctl(PR_SET_PDEATHSIG, SIGTERM); }); // In case the test crashes
    process.start(find(program), arguments);
}

QString SlurmCluster::outputOf(const QString& command) const
{
    QStringList words = QProcess::splitCommand(command);
    const QString program = words.takeFirst();
    QProcess process;
    start(process, program, words);
    process.waitForFinished();
    return process.readAll().trimmed();
}

void SlurmCluster::stop()
{
    while (!daemons_.empty()) {
        daemons_.back().terminate();
        daemons_.back().waitForFinished();
        daemons_.pop_back();
    }
}

} // namespace ocellus::test
