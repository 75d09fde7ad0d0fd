#pragma once

#include <array>
#include <map>
#include <optional>

#include "protocol/json.hpp"
#include "server/steering.hpp"

namespace oriel::server::web {

/// How far one page has read a scene's plots. A page that falls behind costs no memory: it misses
/// the samples that the daemon forgets meanwhile, and is told how many.
class PlotFeed {
 public:
  /// The next `samples` event, or none if the page has all there is.
  std::optional<Json> next(const std::map<std::string, Console>& consoles);

 private:
  /// A producer and a name.
  using Key = std::array<std::string, 2>;
  struct Cursor {
    std::uint64_t run = 0;
    std::uint64_t next = 0;
  };

  std::map<Key, Cursor> cursors_;
  bool has_begun_ = false;
};

}  // namespace oriel::server::web
