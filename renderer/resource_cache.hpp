#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <vector>

#include "protocol/resources.hpp"
#include "renderer/workshop.hpp"

namespace oriel {

/// The device's copy of each resource, for as long as it is in use; and of the last few that are
/// not, while a scene's cache holds the original.
/// A copy is `Prepared` in the workshop, and becomes `Resident` on the thread that draws.
template <class Source, class Prepared, class Resident>
class ResourceCache {
 public:
  using SourcePtr = std::shared_ptr<const Source>;
  using Prepare = std::function<Prepared(const Source&, const std::stop_token&)>;

  ResourceCache(Workshop& workshop, Prepare prepare)
      : workshop_(workshop), prepare_(std::move(prepare)) {}

  /// Starts preparing it if need be. True if `get` will not wait, and the intake admits it.
  bool request(const SourcePtr& source) {
    Entry& entry = entry_of(source);
    if (entry.admitted || entry.resident != nullptr) return true;
    Intake& intake = workshop_.intake;
    const bool prepared =
        entry.prepared.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    entry.admitted = prepared && intake.allowance > 0;
    if (entry.admitted) {
      intake.allowance -= static_cast<std::int64_t>(size_bytes(source));
    } else if (std::exchange(entry.awaited_in, intake.round) != intake.round) {
      intake.awaited_bytes += size_bytes(source);
      intake.deferred |= prepared;
    }
    return entry.admitted;
  }

  /// `upload` turns a `const Prepared&` into a pointer to the resident copy.
  template <class Upload>
  const std::shared_ptr<Resident>& get(const SourcePtr& source, Upload&& upload) {
    Entry& entry = entry_of(source);
    if (entry.resident == nullptr) {
      entry.resident = upload(entry.prepared.get());
      entry.prepared = {};
    }
    return entry.resident;
  }

  void drop_unused(std::size_t most_idle = kMostIdle) {
    std::erase_if(entries_, [](const auto& entry) { return entry.first.expired(); });
    std::vector<typename Entries::iterator> idle;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      if (entry->second.resident.use_count() == 1) idle.push_back(entry);
    }
    std::sort(idle.begin(), idle.end(),
              [](auto a, auto b) { return a->second.last_use > b->second.last_use; });
    for (std::size_t i = most_idle; i < idle.size(); ++i) entries_.erase(idle[i]);
  }

 private:
  struct Entry {
    std::shared_future<Prepared> prepared;
    std::shared_ptr<Resident> resident;
    std::uint64_t last_use = 0;
    bool admitted = false;
    /// The last round of the intake that counted it.
    std::uint64_t awaited_in = 0;
  };
  using Entries = std::map<std::weak_ptr<const Source>, Entry, std::owner_less<>>;

  static constexpr std::size_t kMostIdle = 16;

  Entry& entry_of(const SourcePtr& source) {
    auto found = entries_.find(source);
    if (found != entries_.end()) {
      found->second.last_use = ++uses_;
      return found->second;
    }
    // The task lives as long as its result, so it must let go of the source by itself.
    auto work = [held = source, prepare = prepare_](const std::stop_token& stop) mutable {
      const SourcePtr original = std::move(held);
      return prepare(*original, stop);
    };
    Entry entry{workshop_.start(size_bytes(source), std::move(work)), nullptr, ++uses_};
    return entries_.emplace(source, std::move(entry)).first->second;
  }

  Workshop& workshop_;
  Prepare prepare_;
  Entries entries_;
  std::uint64_t uses_ = 0;
};

}  // namespace oriel
