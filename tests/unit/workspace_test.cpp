#include "engine/analysis/regions.h"
#include "engine/document/pipeline_file.h"
#include "engine/document/workspace_file.h"
#include "engine/platform/file_system.h"
#include "engine/platform/user_folders.h"
#include "tests/support/harness.h"
#include "tests/support/suite.h"
#include "tests/support/system.h"
#include "tests/support/tables.h"
#include "tests/support/temp_dir.h"

#include <QDir>

#include <filesystem>

namespace ocellus::test {
namespace {

Step matchStepFor(const std::string& path)
{
    return parseStep(ops::catalogue(), std::array<std::string, 2>{"match", "reference=" + path});
}

std::string referenceOf(const document::Document& document)
{
    const Step& step = document.pipeline.at(0);
    return formatValue(step.settings.valueOf(*step.operation->imageSetting()));
}

class WorkspaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void version1LoadsAndRoundTrips()
    {
        const std::string folder = platform::realPath(OCELLUS_SOURCE_DIR) + "/tests/formats/";
        const document::Document document = document::loadWorkspace(ops::catalogue(), folder + "workspace-1.ocellus");
        QVERIFY(document.sources ==
                std::vector<Input>({{folder + "cells.tif", {1, 2}}, {folder + "more/stack.npy", {.axes = "zyx"}}}));
        QVERIFY(document.pipeline.at(0) == stepOf("gaussian sigma=1.5 border=nearest") &&
                !document.pipeline.at(1).enabled);
        Appearance appearance{Contrast::Fixed, {10, 900.5}, ColourMap::Viridis};
        appearance.setStyle(schemaOf("circles"), {0xFF8000, 3});
        appearance.setShown(nearMissLayer, false);
        QVERIFY(document.appearance == appearance);
        QVERIFY(document.viewState == document::ViewState({1, 12, 0, true, document::Camera{40.5, 30, 4},
                                                           document::VolumeViewState{7, 8, 30, -20}}));

        const TempDir tempDir;
        document::saveWorkspace(document, tempDir.path("again.ocellus"));
        const document::Document again = document::loadWorkspace(ops::catalogue(), tempDir.path("again.ocellus"));
        QVERIFY(again.appearance == appearance && again.viewState == document.viewState);
        QVERIFY(again.sources.at(0).planes == document.sources.at(0).planes);
    }

    void version3LoadsAndRoundTrips()
    {
        const std::string folder = platform::realPath(OCELLUS_SOURCE_DIR) + "/tests/formats/";
        const document::Document document = document::loadWorkspace(ops::catalogue(), folder + "workspace-3.ocellus");
        const Input source{folder + "cells.ome.tif", {.series = 1}};
        QVERIFY(document.sources == std::vector{source});
        QVERIFY(document.measurementSettings.calibrations == std::vector({Calibration{source, 0.25}}));
        QCOMPARE(formatValue(document.pipeline.at(2).settings.given().at("min-radius")), "3um");
        const std::map<int, ChannelStyle> channels{{0, {.isShown = false}}, {2, {0x00FFFF, DisplayRange{100, 900.5}}}};
        QVERIFY(document.appearance.channels == channels);

        const TempDir tempDir;
        document::saveWorkspace(document, tempDir.path("again.ocellus"));
        const document::Document again = document::loadWorkspace(ops::catalogue(), tempDir.path("again.ocellus"));
        QVERIFY(again.sources == document.sources && again.appearance == document.appearance &&
                again.measurementSettings == document.measurementSettings);
        QCOMPARE(document::formatPipeline(again.pipeline, "a"), document::formatPipeline(document.pipeline, "a"));
    }

    void version2LoadsAndRoundTrips()
    {
        const std::string folder = platform::realPath(OCELLUS_SOURCE_DIR) + "/tests/formats/";
        const document::Document document = document::loadWorkspace(ops::catalogue(), folder + "workspace-2.ocellus");
        analysis::MeasurementSettings measurementSettings{
            Length{250, LengthUnit::Nanometre},
            LengthUnit::Micrometre,
            2000,
            {analysis::parseRegion("10,20,100,50"), analysis::parseRegion("polygon:0,0,30,0,0,40")},
            true,
            0.55,
            {{{folder + "flow.mp4"}, 3, Ellipse::of({40.25, 30, 9.1, 1})},
             {{folder + "flow.mp4"}, 4, std::nullopt, Ellipse::of({70, 50, 12, 1})}}};
        measurementSettings.regions.back().isExcluded = true;
        QVERIFY(document.measurementSettings == measurementSettings);
        QVERIFY(document.appearance.hasScaleBar && document.appearance.hasTimeStamp &&
                !document.appearance.styleOf(trackLayer).isShown);

        const TempDir tempDir;
        document::saveWorkspace(document, tempDir.path("again.ocellus"));
        QVERIFY(document::loadWorkspace(ops::catalogue(), tempDir.path("again.ocellus")).measurementSettings ==
                measurementSettings);
        tempDir.write("bad.ocellus", tempDir.read("again.ocellus").replace("9.1", "-1"));
        VERIFY_CONTAINS(errorOf([&] { document::loadWorkspace(ops::catalogue(), tempDir.path("bad.ocellus")); }),
                        "correction 1: \"radius\"");
    }

    void filesAreFoundWhetherTheyMovedAlongOrStayed()
    {
        const TempDir tempDir;
        QDir top(tempDir.folder());
        top.mkpath("project/shots");
        top.mkdir("archive");
        const std::string stays = tempDir.write("stays.png", "x");
        document::saveWorkspace(
            {{{tempDir.write(allowedFileName("project/shots/a\\b.png"), "x")}, {stays}}, {matchStepFor(stays)}},
            tempDir.path("project/w.ocellus"));
        QVERIFY(top.rename("project", "archive/moved"));
        const document::Document moved =
            document::loadWorkspace(ops::catalogue(), tempDir.path("archive/moved/w.ocellus"));
        QVERIFY(moved.sources ==
                std::vector<Input>({{tempDir.path(allowedFileName("archive/moved/shots/a\\b.png"))}, {stays}}));
        QCOMPARE(referenceOf(moved), stays);
    }

    void managedFilesAreCopiedBesideWorkspace()
    {
        const TempDir tempDir;
        qputenv("XDG_DATA_HOME", tempDir.path("data").c_str());
        QDir().mkpath(QString::fromStdString(platform::dataFolder("references")));
        const std::string theirs = tempDir.write("theirs.png", "x");
        const document::Document bundled = document::bundleManagedFiles(
            {{{theirs}}, {matchStepFor(tempDir.write("data/ocellus/references/r.tif", "pixels"))}},
            tempDir.path("w.ocellus"));
        QCOMPARE(bundled.sources.at(0).path, theirs);
        QCOMPARE(referenceOf(bundled), tempDir.path("w-files/r.tif"));
        QCOMPARE(tempDir.read("w-files/r.tif"), "pixels");
    }

    void invalidFileGivesTheCause()
    {
        const TempDir tempDir;
        const QByteArray valid = readFile(OCELLUS_SOURCE_DIR "/tests/formats/workspace-1.ocellus");
        for (const auto& [from, to, message] :
             {std::array{"\"version\": 1", "\"version\": 4", "it is version 4 of ocellus-workspace"},
              std::array{"-workspace", "-pipeline", "a workspace needs \"format\""},
              std::array{"viridis", "virdis", "viridis"},
              std::array{"#ff8000", "orange", "\"colour\" must be a colour"}, std::array{"900.5", "9", "must be below"},
              std::array{"\"frame\": 12", "\"frame\": -1", "\"frame\" must be a number from 0"},
              std::array{R"("path": "cells)", R"("file": "cells)", "needs a \"path\""},
              std::array{"1.5", "-1", "step 1: sigma"}}) {
            const std::string path = tempDir.write("w.ocellus", QByteArray(valid).replace(from, to));
            VERIFY_CONTAINS(errorOf([&] { document::loadWorkspace(ops::catalogue(), path); }), message);
        }
        if constexpr (std::is_same_v<std::filesystem::path::value_type, char>) { // Names are bytes only on Linux.
            VERIFY_CONTAINS(errorOf([&] { document::saveWorkspace({{{"caf\xE9.png"}}}, tempDir.path("w.ocellus")); }),
                            "is not UTF-8");
        }
    }
};

OCELLUS_SUITE(workspace, WorkspaceTest);

} // namespace
} // namespace ocellus::test

#include "workspace_test.moc"
