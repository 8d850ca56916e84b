#include "tests/cli/fixture.h"

#include "engine/base/error.h"
#include "engine/diagnostics/samples/scenes.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ocellus::test {

void CommandLineFixture::init()
{
    tempDir_ = std::make_unique<TempDir>();
    tempDir_->write("a.png", samples::drawDroplets({90, 70}, std::vector<Circle>{{40, 35, 20}}, 1));
}

std::unique_ptr<QProcess> CommandLineFixture::start(const QString& command, const QStringList& variables) const
{
    auto process = std::make_unique<QProcess>();
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // Overwrite freed memory, so that a use after free fails even inside a library that no sanitizer covers.
    environment.insert("GLIBC_TUNABLES", "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0");
    for (const QString& variable : variables)
        environment.insert(variable.section('=', 0, 0), variable.section('=', 1));
    process->setProcessEnvironment(environment);
    process->setWorkingDirectory(tempDir_->folder());
    QStringList words = QProcess::splitCommand(command);
    const QString program = QCoreApplication::applicationDirPath() + "/" + words.takeFirst();
    process->start(program, words);
    return process;
}

ProcessResult CommandLineFixture::finish(QProcess& process)
{
    const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {process.readAllStandardOutput(),
            QString("exit %1: ").arg(exited ? process.exitCode() : -1) + process.readAllStandardError()};
}

ProcessResult CommandLineFixture::cli(const QString& arguments, const QStringList& variables) const
{
    return finish(*start("ocellus-cli " + arguments, variables));
}

ProcessResult CommandLineFixture::shell(const QString& script, const QStringList& launcher) const
{
    QProcess process;
    process.setWorkingDirectory(tempDir().folder());
    process.start("env", launcher + QStringList{"bash", "-c", "PATH=$0:$PATH\n" + script,
                                                QCoreApplication::applicationDirPath()});
    return finish(process);
}

QString CommandLineFixture::deviceOfPoclDriver(const QString& driver) const
{
    const QJsonDocument listing = QJsonDocument::fromJson(cli("devices --json", {"POCL_DEVICES=" + driver}).output);
    for (const QJsonValue device : listing.array()) {
        if (device["platform"] == "Portable Computing Language")
            return device["name"].toString().section(' ', 0, 0);
    }
    throw Error(ErrorKind::Device, "PoCL has no driver \"{}\"", driver.toStdString());
}

QString CommandLineFixture::serialDevice() const
{
    static const QString name = deviceOfPoclDriver("basic");
    return name;
}

QString CommandLineFixture::parallelDevice() const
{
    static const QString name = deviceOfPoclDriver("pthread");
    return name;
}

void CommandLineFixture::writeDriftingDroplets(const QString& name, int frames) const
{
    std::vector<Image> clip(frames);
    for (int frame = 0; frame < frames; ++frame) {
        const auto drift = static_cast<float>(3 * frame % 120);
        std::vector<Circle> circles{{20 + drift, 24, 12}, {140 - drift, 66, 17}};
        circles.resize(frame % 4 == 3 ? 1 : 2);
        clip[frame] = samples::drawDroplets({160, 96, 3}, circles, frame + 1);
    }
    tempDir_->write(name, clip);
}

QByteArray CommandLineFixture::framesIn(const QString& name) const
{
    const QByteArray text = tempDir_->read(name);
    const qsizetype start = text.indexOf("\"frames\": [");
    if (start < 0)
        throw Error(ErrorKind::File, "{} has no frames", name.toStdString());
    return text.sliced(start, text.indexOf("\"devices\": [") - start);
}

} // namespace ocellus::test
