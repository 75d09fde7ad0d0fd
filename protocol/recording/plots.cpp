#include "protocol/recording/plots.hpp"

#include <cmath>

#include "protocol/error.hpp"
#include "protocol/recording/unit.hpp"
#include "protocol/text.hpp"

namespace oriel::recording {
namespace {

static_assert(sizeof(RecordedSample) == 32);

constexpr std::size_t kDigestRecords = 64;
constexpr std::size_t kDigestSamples = std::size_t{1} << 16;
constexpr std::size_t kRecentRecords = 192;
constexpr std::size_t kRecentSamples = std::size_t{1} << 19;

/// Gives their count.
std::size_t append_samples(RecordedPlots& plots, const RecordedPlots& later) {
  std::size_t count = 0;
  for (const auto& [key, samples] : later) {
    std::vector<RecordedSample>& all = plots[key];
    all.insert(all.end(), samples.begin(), samples.end());
    count += samples.size();
  }
  return count;
}

Bytes plots_unit(RecordedPlots plots, std::uint64_t previous) {
  UnitWriter unit;
  std::vector<flatbuffers::Offset<stored::Series>> series;
  for (auto& [key, samples] : plots) {
    const auto numbers = unit.numbers(0, Array(std::move(samples)).as<std::uint64_t>());
    series.push_back(
        stored::CreateSeries(unit, unit.CreateString(key[0]), unit.CreateString(key[1]), &numbers));
  }
  return unit.finish(stored::CreatePlots(unit, previous, unit.list(series)));
}

struct PlotRecord {
  RecordedPlots plots;
  std::uint64_t previous = 0;
};

std::optional<PlotRecord> read_plot_record(const PageFile& file, std::uint64_t offset) {
  const std::optional<PageHeader> record = file.record_at(offset, RecordKind::plots);
  const std::optional<Bytes> content = record ? file.content(*record) : std::nullopt;
  if (!content) return {};
  try {
    UnitReader unit(*content);
    const auto& stored = unit.root<stored::Plots>();
    PlotRecord result{.previous = stored.previous()};
    require(result.previous < offset, "it points ahead");
    unit.each(stored.series(), [&](const stored::Series& series) {
      const std::array key{unit.text(series.producer()), unit.text(series.name())};
      for (const std::string& name : key) check_name(name, "name");
      require(series.samples() != nullptr, "a series has no samples");
      const auto samples = unit.numbers<std::uint64_t>(*series.samples()).as<RecordedSample>();
      for (const RecordedSample& recorded : samples) {
        require(std::isfinite(recorded.sample.time), "a time is not finite");
      }
      result.plots[key].assign(samples.begin(), samples.end());
    });
    return result;
  } catch (const Error& error) {
    file.refuse(offset, error.what());
    return {};
  }
}

/// Samples precede the record of their steps, whose header therefore points to them.
std::uint64_t chain_for(const PageFile& file, std::uint64_t index) {
  std::optional<PageHeader> page =
      file.last_page([&](const Moment& at) { return at.index <= index; });
  while (!page || !page->follows_a_step() || page->last.index <= index) {
    const auto next = file.record_from(page ? page->record_end() : sizeof(FileHeader));
    if (!next) break;
    page = next;
  }
  return page ? page->plots : 0;
}

}  // namespace

void PlotWriter::add(const RecordedPlots& plots) { append_samples(unwritten_, plots); }

void PlotWriter::write(PageWriter& pages) {
  if (unwritten_.empty()) return;
  RecordedPlots plots = std::exchange(unwritten_, {});
  recent_samples_ += append_samples(recent_, plots);
  if (++recent_records_ < kDigestRecords && recent_samples_ < kDigestSamples) {
    last_record_ = pages.append(RecordKind::plots, plots_unit(std::move(plots), last_record_));
    return;
  }
  last_digest_ = last_record_ =
      pages.append(RecordKind::plots, plots_unit(std::exchange(recent_, {}), last_digest_));
  recent_records_ = recent_samples_ = 0;
}

RecordedPlots read_plots(const PageFile& file, std::uint64_t first, std::uint64_t last,
                         bool recent) {
  std::vector<RecordedPlots> newest_first;
  std::size_t count = 0;
  bool reached_first = false;
  for (std::uint64_t offset = chain_for(file, last); offset != 0 && !reached_first;) {
    if (recent && (newest_first.size() == kRecentRecords || count >= kRecentSamples)) break;
    std::optional<PlotRecord> record = read_plot_record(file, offset);
    if (!record) {
      const std::optional<PageHeader> before = file.page_before(offset);
      offset = before ? before->plots : 0;
      continue;
    }
    for (auto& [key, samples] : record->plots) {
      std::erase_if(samples, [&](const RecordedSample& recorded) {
        reached_first = reached_first || recorded.index < first;
        return recorded.index < first || recorded.index > last;
      });
      count += samples.size();
    }
    std::erase_if(record->plots, [](const auto& plot) { return plot.second.empty(); });
    newest_first.push_back(std::move(record->plots));
    offset = record->previous;
  }
  RecordedPlots plots;
  for (; !newest_first.empty(); newest_first.pop_back()) append_samples(plots, newest_first.back());
  return plots;
}

}  // namespace oriel::recording
