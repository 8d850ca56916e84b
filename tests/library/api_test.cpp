// What only C++ callers see. The Python tests cover the results, through the same code.

#include "tests/support/suite.h"

#include <ocellus/ocellus.h>

namespace ocellus::test {
namespace {

api::Array ramp(std::vector<std::size_t> shape)
{
    std::vector<std::uint16_t> values(api::Array{.shape = shape}.size());
    std::iota(values.begin(), values.end(), 0);
    return api::Array::of(std::move(values), std::move(shape));
}

class ApiTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void stridedArrayIsFiltered()
    {
        api::Array transposed = ramp({2, 3});
        transposed.shape = {3, 2};
        transposed.strides = {1, 3};
        const api::Array image =
            api::Session().run(transposed, {api::Step("expression", {{"formula", "2*v"}})}).image();
        QCOMPARE(image.shape, transposed.shape);
        QVERIFY(std::ranges::equal(image.values<float>(), std::array{0, 6, 2, 8, 4, 10}));
    }

    void misuseThrows()
    {
        api::Session session;
        const api::Result result = session.run(ramp({20, 20}), {api::Step("circles", {{"min-score", 0.5}})});
        QVERIFY_THROWS_EXCEPTION(api::Error, result.table("lines"));
        QVERIFY_THROWS_EXCEPTION(api::Error, result.table("circles").column("radios"));
        QVERIFY_THROWS_EXCEPTION(api::Error, result.table("circles").column("radius").values<double>());
        QVERIFY_THROWS_EXCEPTION(api::Error, result.labels());
        QVERIFY_THROWS_EXCEPTION(api::Error, api::Array::of(std::vector<float>(5), {2, 3}));
        QVERIFY_THROWS_EXCEPTION(api::Error, session.run(api::Array{.shape = {2, 3}}, {}));
        QVERIFY_THROWS_EXCEPTION(api::Error, api::Step("gaussian", {{"sigma", true}}));
        session.close();
        QVERIFY_THROWS_EXCEPTION(api::Error, session.run(ramp({20, 20}), {}));
    }

    void cancelledStreamEndsWithoutError()
    {
        api::Session session;
        api::ResultStream frames = session.frames(ramp({500, 8, 8}), {}, {.firstFrame = 3});
        QCOMPARE(frames.next()->frames.at(0).index, 3);
        frames.cancel();
        QVERIFY(!frames.next());
    }

    void streamOutlivesItsSession()
    {
        api::ResultStream frames = api::Session().frames(ramp({500, 8, 8}), {});
        QVERIFY_THROWS_EXCEPTION(api::Error, while (frames.next()){});
    }
};

OCELLUS_SUITE(api, ApiTest);

} // namespace
} // namespace ocellus::test

#include "api_test.moc"
