#include "engine/base/ordered_queue.h"
#include "tests/support/suite.h"

#include <latch>
#include <numeric>

namespace ocellus::test {
namespace {

class OrderedQueueTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void firstPartsOverlapAndSecondPartsKeepTheirOrder()
    {
        constexpr int concurrency = 4;
        std::latch together(concurrency);
        std::vector<int> order;
        OrderedQueue queue(concurrency, SIZE_MAX);
        for (int i = 0; i < 200; i += 2) {
            queue.push(1, [&, i] {
                if (i < 2 * concurrency)
                    together.arrive_and_wait();
                return [&, i] { order.push_back(i); };
            });
            queue.pushInOrder([&, i] { order.push_back(i + 1); });
        }
        queue.finish();
        std::vector<int> expected(200);
        std::iota(expected.begin(), expected.end(), 0);
        QCOMPARE(order, expected);
    }

    void unfinishedTasksStayWithinTheBytes()
    {
        for (const int bytes : {30, 500}) {
            std::atomic<int> finished = 0;
            OrderedQueue queue(8, 100);
            for (int pushed = 1; pushed <= 100; ++pushed) {
                queue.push(bytes, [&] { return [&] { ++finished; }; });
                QCOMPARE_LE((pushed - finished) * bytes, 100);
            }
        }
    }

    void earliestErrorEndsTheQueue()
    {
        int written = 0;
        std::string message;
        OrderedQueue queue(4, SIZE_MAX);
        try {
            for (int i = 0; i < 50; ++i) {
                queue.push(1, [&, i] {
                    if (i >= 10)
                        throw std::runtime_error(std::to_string(i));
                    return [&] { ++written; };
                });
            }
            queue.finish();
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        QCOMPARE(message, "10");
        QCOMPARE(written, 10);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, queue.finish());
    }
};

OCELLUS_SUITE(ordered_queue, OrderedQueueTest);

} // namespace
} // namespace ocellus::test

#include "ordered_queue_test.moc"
