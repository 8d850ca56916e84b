#include "tests/cli/fixture.h"

#include "engine/samples/scenes.h"

#include <QCoreApplication>

namespace ocellus::test {

void CommandLineFixture::init()
{
    scratch_ = std::make_unique<Scratch>();
    scratch_->write("a.png", drawDroplets({90, 70}, std::vector<Circle>{{40, 35, 20}}, 1));
}

std::unique_ptr<QProcess> CommandLineFixture::start(const QString& command, const QStringList& variables) const
{
    auto process = std::make_unique<QProcess>();
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& variable : variables)
        environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
    process->setProcessEnvironment(environment);
    process->setWorkingDirectory(scratch_->folder());
    QStringList words = QProcess::splitCommand(command);
    const QString program = QCoreApplication::applicationDirPath() + "/" + words.takeFirst();
    process->start(program, words);
    return process;
}

Outcome CommandLineFixture::finish(QProcess& process)
{
    const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {process.readAllStandardOutput(),
            QString("exit %1: ").arg(exited ? process.exitCode() : -1) + process.readAllStandardError()};
}

Outcome CommandLineFixture::cli(const QString& arguments, const QStringList& variables) const
{
    return finish(*start("ocellus-cli " + arguments, variables));
}

} // namespace ocellus::test
