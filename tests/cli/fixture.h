#pragma once

#include "tests/support/temp_dir.h"

#include <QProcess>

namespace ocellus::test {

struct ProcessResult {
    QByteArray data;
    QString report; ///< The exit code, a colon, and standard error
};

/// Gives each test a folder with one droplet in a.png, and runs the programs there.
class CommandLineFixture : public QObject {
    Q_OBJECT

    std::unique_ptr<TempDir> tempDir_;

protected:
    const TempDir& tempDir() const { return *tempDir_; }

    /// Each variable is NAME=VALUE.
    std::unique_ptr<QProcess> start(const QString& command, const QStringList& variables = {}) const;
    static ProcessResult finish(QProcess& process);
    ProcessResult cli(const QString& arguments, const QStringList& variables = {}) const;

    /// Droplets drift through it, and one is missing now and then.
    void writeDriftingDroplets(const QString& name, int frames) const;

    /// That member of a JSON file of results, as it is written.
    QByteArray framesIn(const QString& name) const;

private Q_SLOTS:
    void init();
};

} // namespace ocellus::test
