#pragma once

#include "tests/support/temp_dir.h"

#include <QProcess>

namespace ocellus::test {

/// What a finished program printed, and how it exited.
struct ProcessResult {
    QByteArray output; ///< Standard output
    QString report;    ///< "exit N: " followed by standard error
};

/// Gives each test a temporary folder, with one droplet in a.png, and runs the programs there.
class CommandLineFixture : public QObject {
    Q_OBJECT

    std::unique_ptr<TempDir> tempDir_;

    QString deviceOfPoclDriver(const QString& driver) const;

protected:
    const TempDir& tempDir() const { return *tempDir_; }

    /// Each variable is NAME=VALUE.
    std::unique_ptr<QProcess> start(const QString& command, const QStringList& variables = {}) const;
    static ProcessResult finish(QProcess& process);
    ProcessResult cli(const QString& arguments, const QStringList& variables = {}) const;

    /// Runs a Bash script with ocellus-cli on its path. `launcher` is a command that starts the shell, if any.
    ProcessResult shell(const QString& script, const QStringList& launcher = {}) const;

    /// The start of the names of PoCL's devices for one thread and for many, which differ between its releases.
    QString serialDevice() const;
    QString parallelDevice() const;

    /// Writes a video or stack in which two droplets drift. One is missing from every fourth frame.
    void writeDriftingDroplets(const QString& name, int frames) const;

    /// The "frames" member of a JSON results file, as raw text.
    QByteArray framesIn(const QString& name) const;

private Q_SLOTS:
    void init();
};

} // namespace ocellus::test
