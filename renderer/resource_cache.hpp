#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <memory>

#include "renderer/workshop.hpp"

namespace oriel {

/// The device's copy of each resource, for as long as any scene or its cache holds the original.
/// A copy is `Prepared` in the workshop, and becomes `Resident` on the thread that draws.
template <class Source, class Prepared, class Resident>
class ResourceCache {
 public:
  using SourcePtr = std::shared_ptr<const Source>;
  using Prepare = std::function<Prepared(const Source&, const std::stop_token&)>;

  ResourceCache(Workshop& workshop, Prepare prepare)
      : workshop_(workshop), prepare_(std::move(prepare)) {}

  /// Starts preparing it if need be. True if `get` will not wait.
  bool request(const SourcePtr& source) {
    const Entry& entry = entry_of(source);
    return entry.resident != nullptr ||
           entry.prepared.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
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

  void drop_unused() {
    std::erase_if(entries_, [](const auto& entry) { return entry.first.expired(); });
  }

 private:
  struct Entry {
    std::shared_future<Prepared> prepared;
    std::shared_ptr<Resident> resident;
  };

  Entry& entry_of(const SourcePtr& source) {
    auto found = entries_.find(source);
    if (found != entries_.end()) return found->second;
    // The task lives as long as its result, so it must let go of the source by itself.
    auto work = [held = source, prepare = prepare_](const std::stop_token& stop) mutable {
      const SourcePtr original = std::move(held);
      return prepare(*original, stop);
    };
    return entries_.emplace(source, Entry{workshop_.start(std::move(work))}).first->second;
  }

  Workshop& workshop_;
  Prepare prepare_;
  std::map<std::weak_ptr<const Source>, Entry, std::owner_less<>> entries_;
};

}  // namespace oriel
