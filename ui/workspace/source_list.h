#pragma once

#include "engine/core/worker_pool.h"
#include "engine/io/inputs.h"

#include <QObject>

namespace ocellus {

/// A source as the person gave it.
struct SourceEntry {
    int id = 0;
    Input input;
    bool operator==(const SourceEntry&) const = default;
};

/// A file or a folder in the list. It is being opened while it has neither frames nor a problem.
struct Source {
    SourceEntry entry;
    QString name;
    PlaneChoice planes; ///< Those of the entry, and the first of any that it leaves open
    std::shared_ptr<Inputs> frames;
    QString problem;
    bool isMissing = false;

    int id() const { return entry.id; }
    Input input() const { return {entry.input.path, planes}; }
};

/// Keeps sources open. It belongs to the UI thread, and opens files on workers.
class SourceList : public QObject {
    Q_OBJECT

public:
    ~SourceList() override { closing_ = true; }

    const std::vector<Source>& all() const { return sources_; }
    std::vector<SourceEntry> entries() const;

    /// -1 if there is none.
    int rowOf(int id) const;

    /// Those that are unchanged stay open. One with other planes keeps its frames until the new ones are there.
    void assign(std::span<const SourceEntry> entries);

Q_SIGNALS:
    /// Or it failed to.
    void opened(int id);

private:
    void startOpening(const Source& source);

    std::vector<Source> sources_;
    std::atomic<bool> closing_ = false;
    WorkerPool openers_{2};
};

} // namespace ocellus
