#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include <list>

namespace ocellus::test {

/// A real one-node Slurm cluster with a fake GPU, on loopback and with its own munge. It needs no privileges.
class SlurmCluster {
public:
    static bool isInstalled();

    /// Waits until the node accepts jobs, or throws with the end of the daemons' logs.
    SlurmCluster();
    ~SlurmCluster();
    SlurmCluster(const SlurmCluster&) = delete;
    SlurmCluster& operator=(const SlurmCluster&) = delete;

    /// The environment variable, as NAME=VALUE, that points Slurm's commands to this cluster.
    QString variable() const { return "SLURM_CONF=" + folder_.filePath("slurm.conf"); }

    /// Runs a Slurm command and returns what it prints.
    QString outputOf(const QString& command) const;

private:
    void configure() const;
    void start(QProcess& process, const QString& program, const QStringList& arguments) const;
    void stop();

    QTemporaryDir folder_;
    std::list<QProcess> daemons_;
};

} // namespace ocellus::test
