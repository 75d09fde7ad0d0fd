#include "server/web/plot_feed.hpp"

#include "protocol/json_writer.hpp"
#include "server/web/limits.hpp"

namespace oriel::server::web {
namespace {

Json column(const Series& series, double Sample::* member) {
  Json::List list;
  list.reserve(series.samples.size());
  for (const Sample& sample : series.samples) list.push_back({sample.*member});
  return {std::move(list)};
}

}  // namespace

std::optional<Json> PlotFeed::next(const std::map<std::string, Console>& consoles) {
  std::vector<Key> names;
  std::vector<const Plot*> plots;
  std::size_t behind = 0;
  std::map<Key, Cursor> cursors;
  for (const auto& [producer, console] : consoles) {
    for (const auto& [name, plot] : console.plots) {
      names.push_back({producer, name});
      plots.push_back(&plot);
      const Cursor cursor = cursors[names.back()] = cursors_[names.back()];
      behind += cursor.run != plot.run || cursor.next != plot.log.end() ? 1 : 0;
    }
  }
  const bool some_have_gone = std::exchange(cursors_, std::move(cursors)).size() != names.size();
  if (std::exchange(has_begun_, true) && behind == 0 && !some_have_gone) return std::nullopt;

  Json::List all;
  for (std::size_t i = 0; i < plots.size(); ++i) {
    const Plot& plot = *plots[i];
    Cursor& cursor = cursors_[names[i]];
    const bool reset = cursor.run != plot.run;
    if (!reset && cursor.next == plot.log.end()) continue;
    const std::uint64_t from = reset ? plot.start : cursor.next;
    const Series series = plot.log.read(from, 1 + kSamplesAtOnce / behind);
    cursor = {plot.run, series.first + series.samples.size()};
    all.push_back(json_object({{"producer", names[i][0]},
                               {"name", names[i][1]},
                               {"reset", reset},
                               {"skipped", series.first - from},
                               {"times", column(series, &Sample::time)},
                               {"values", column(series, &Sample::value)}}));
  }
  return json_object({{"type", "samples"}, {"series", all}, {"names", names}});
}

}  // namespace oriel::server::web
