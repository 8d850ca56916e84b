#include "app/options/man_page.h"
#include "app/options/shared_options.h"
#include "engine/base/version.h"
#include "engine/diagnostics/samples/samples.h"
#include "engine/ops/user/kernel.h"
#include "engine/platform/environment.h"
#include "engine/platform/files.h"
#include "ui/model/qt_support.h"
#include "ui/preferences/preferences.h"
#include "ui/render/text_style.h"
#include "ui/shell/main_window.h"
#include "ui/shell/main_window_actions.h"

#include <CLI/CLI.hpp>
#include <QApplication>
#include <QBuffer>
#include <QSettings>

#include <cstdio>

namespace ocellus::app {
namespace {

struct Options : SharedOptions {
    std::string sample, screenshot;
};

void declare(CLI::App& program, Options& options)
{
    program.set_version_flag("--version", fmt::format("Ocellus {}", version()));
    declareOptions(program, options);
    declareManPage(program, "ocellus-cli");
    program.add_option("--sample", options.sample, "Open a generated sample, such as droplets")->type_name("NAME");
    program.add_option("--screenshot", options.screenshot, "Save the window at its first result, and quit")
        ->type_name("F.png");
}

int report(const Error& error)
{
    std::fprintf(stderr, "Error: %s\n", error.what());
    return static_cast<int>(error.kind());
}

void saveScreenshot(QWidget& window, const std::string& path)
{
    QBuffer png;
    window.grab().save(&png, "PNG");
    platform::StagedFile file(path);
    file.append(png.data().toStdString());
    file.commit();
}

/// The preview skips a kernel that has not been accepted. A script must not mistake that for the full result.
std::optional<Error> unacceptedKernelError(shell::MainWindow& window)
{
    try {
        window.controllers().kernels.checkMayRun(window.workspace().shownPipeline());
    } catch (const Error& error) {
        return Error(error.kind(), "{}. Read it, and then add --allow-kernels.", error.what());
    }
    return std::nullopt;
}

/// If the first result is an error, the screenshot shows it and the exit code reports it.
void screenshotFirstResult(shell::MainWindow& window, const std::string& path)
{
    const auto finish = [&window, path](const std::optional<Error>& error) {
        constexpr int timeToLayOut = 200;
        QTimer::singleShot(timeToLayOut, &window, [&window, path, error] {
            try {
                saveScreenshot(window, path);
                QApplication::exit(error ? report(*error) : 0);
            } catch (const Error& failure) {
                QApplication::exit(report(failure));
            }
        });
    };
    const controllers::Controllers& controllers = window.controllers();
    const model::Workspace& workspace = window.workspace();
    QObject::connect(&controllers.devices, &controllers::DeviceController::noDevice, &window, finish);
    QObject::connect(&controllers.previews, &controllers::PreviewController::previewFailed, &window, finish);
    QObject::connect(&controllers.previews, &controllers::PreviewController::previewChanged, &window,
                     [&window, &controllers, finish] {
                         const controllers::SharedPreview& preview = controllers.previews.preview();
                         if (preview && (!preview->volume || !preview->volume->view.isCoarse))
                             finish(unacceptedKernelError(window));
                     });
    QObject::connect(&workspace, &model::Workspace::currentSourceChanged, &window, [&workspace, finish] {
        if (const model::Source* source = workspace.currentSource(); source && !source->problem.isEmpty())
            finish(Error(ErrorKind::File, "{}", source->problem.toStdString()));
    });
}

/// The command line sets the initial state, so it counts neither as an unsaved change nor as an undo step.
void openInitialDocument(shell::MainWindow& window, const Options& options, const Pipeline& pipeline,
                         const samples::Sample* sample)
{
    model::Workspace& workspace = window.workspace();
    QStringList paths;
    for (const std::string& input : options.inputPaths()) {
        if (shell::isWorkspaceFile(model::toQt(input)))
            window.documents().store().open(model::toQt(input));
        else if (shell::isTraceFile(model::toQt(input)))
            Q_EMIT window.documents().traceOpened(model::toQt(input));
        else
            paths << model::toQt(input);
    }
    workspace.open(paths, options.planes);
    const bool isFirstStart = !QSettings().value("started-before").toBool();
    QSettings().setValue("started-before", true);
    if (sample || (workspace.sources().empty() && (isFirstStart || !options.screenshot.empty())))
        workspace.openSample(sample ? *sample : samples::samples().front());
    // The user chose the kernels given with --step, so they count as accepted.
    for (const Step& step : options.pipelineFile.empty() ? pipeline : Pipeline())
        Q_EMIT workspace.kernelChosen(ops::kernelPathOf(step));
    if (!options.pipelineFile.empty())
        Q_EMIT workspace.aboutToLoadSteps();
    if (!pipeline.empty())
        workspace.setPipeline(pipeline);
    workspace.changeMeasurement(
        QObject::tr("the command line's options"), [&](analysis::MeasurementSettings& measurementSettings) {
            measurementSettings = options.withOverrides(measurementSettings, workspace.document().sources);
        });
    if (window.documents().store().path().isEmpty())
        workspace.history().clear();
}

int openWindow(int& argc, char** argv, const Options& options)
{
    const Pipeline pipeline = options.pipeline();
    options.withOverrides({}, {}); // Reports invalid options before a window opens.
    const std::optional<std::size_t> memoryLimit = options.memoryLimit();
    const samples::Sample* sample = options.sample.empty() ? nullptr : &samples::findSample(options.sample);
    if (!options.screenshot.empty() && platform::extensionOf(options.screenshot) != ".png")
        throw Error(ErrorKind::Usage, "--screenshot must name a .png file");
    if (!platform::hasDisplay() && qgetenv("QT_QPA_PLATFORM").isEmpty()) {
        if (options.screenshot.empty())
            throw Error(ErrorKind::Usage, "There is no display to open the window on. ocellus-cli needs none.");
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }

    const QApplication application(argc, argv);
    preferences::useSharedPreferences();
    QApplication::setDesktopFileName("ocellus");
    render::addBundledFonts();
    shell::applySavedTheme();
    shell::MainWindow window(options.device);
    window.controllers().kernels.setAllowlist(options.allowedKernels);
    if (memoryLimit)
        window.controllers().devices.limitMemory(memoryLimit);

    openInitialDocument(window, options, pipeline, sample);
    if (options.screenshot.empty())
        window.resume();
    else
        screenshotFirstResult(window, options.screenshot);
    window.show();
    return QApplication::exec();
}

int execute(int argc, char** argv)
{
    platform::setUpProcess();
    Options options;
    CLI::App program("A workbench for GPU image analysis.", "ocellus");
    declare(program, options);
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& error) {
        throw Error(ErrorKind::Usage, "{}. See --help.", error.what());
    }
    return openWindow(argc, argv, options);
}

} // namespace
} // namespace ocellus::app

int main(int argc, char** argv)
{
    try {
        return ocellus::app::execute(argc, argv);
    } catch (...) {
        return ocellus::app::report(ocellus::currentError());
    }
}
