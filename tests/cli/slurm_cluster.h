#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include <list>

namespace ocellus::test {

/// A real Slurm of one node and one make-believe GPU, on loopback and with its own munge. It needs no privileges.
class SlurmCluster {
public:
    static bool isInstalled();

    /// Waits until the node takes jobs, or throws with the daemons' last words.
    SlurmCluster();
    ~SlurmCluster();
    SlurmCluster(const SlurmCluster&) = delete;
    SlurmCluster& operator=(const SlurmCluster&) = delete;

    /// As NAME=VALUE. It points Slurm's commands here.
    QString variable() const { return "SLURM_CONF=" + folder_.filePath("slurm.conf"); }

    /// What one of Slurm's commands prints.
    QString outputOf(const QString& command) const;

private:
    void configure() const;
    void start(QProcess& process, const QString& program, const QStringList& arguments) const;
    void stop();

    QTemporaryDir folder_;
    std::list<QProcess> daemons_;
};

} // namespace ocellus::test
