#pragma once

#include "tests/support/files.h"

#include <QProcess>

namespace ocellus::test {

struct Outcome {
    QByteArray data;
    QString report; ///< The exit code, a colon, and standard error
};

/// Gives each test a folder with one droplet in a.png, and runs the programs there.
class CommandLineFixture : public QObject {
    Q_OBJECT

    std::unique_ptr<Scratch> scratch_;

protected:
    const Scratch& scratch() const { return *scratch_; }

    /// Each variable is NAME=VALUE.
    std::unique_ptr<QProcess> start(const QString& command, const QStringList& variables = {}) const;
    static Outcome finish(QProcess& process);
    Outcome cli(const QString& arguments, const QStringList& variables = {}) const;

    /// Droplets drift through it, and one is missing now and then.
    void writeDrift(const QString& name, int frames) const;

    /// That member of a JSON file of results, as it is written.
    QByteArray framesIn(const QString& name) const;

private Q_SLOTS:
    void init();
};

} // namespace ocellus::test
