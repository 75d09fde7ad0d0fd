#include "server/replicas/console_feed.hpp"

#include <algorithm>

namespace oriel::server {

void ConsoleFeed::report(const HostedScene& scene, std::vector<Body>& news) {
  const std::map<std::string, Console>& consoles = scene.steering.consoles();
  std::map<std::string, bool> connected;
  for (const auto& [name, known] : known_) connected[name] = false;
  for (const ProducerStatus& producer : scene.producers())
    connected[producer.name] = producer.connected;
  for (const auto& [name, console] : consoles) connected[name] |= console.owner != nullptr;

  for (const auto& [name, is_connected] : connected) {
    Known& known = known_[name];
    const auto console = consoles.find(name);
    news.emplace_back(Topic{scene.name, name, is_connected});
    const std::size_t size = news.size();
    report(console != consoles.end() ? &console->second : nullptr, known, news);
    if (std::exchange(known.connected, is_connected) == is_connected && news.size() == size) {
      news.pop_back();
    }
    if (!known.connected && !known.panel) known_.erase(name);
  }
}

void ConsoleFeed::report(const Console* console, Known& known, std::vector<Body>& news) {
  const auto goes_on = [&](const auto& entry) {
    const auto plot = console->plots.find(entry.first);
    return plot != console->plots.end() && plot->second.run == entry.second.run;
  };
  if (known.panel && (console == nullptr || !std::ranges::all_of(known.plots, goes_on))) {
    news.emplace_back(DeleteScene{});
    known = {.connected = known.connected};
  }
  if (console == nullptr) return;
  if (known.panel != console->panel) news.emplace_back(*(known.panel = console->panel));

  Samples samples;
  for (const auto& [name, plot] : console->plots) {
    Cursor& cursor = known.plots.try_emplace(name, Cursor{plot.run, plot.start}).first->second;
    if (cursor.next == plot.log.end()) continue;
    Series& series = samples.series.emplace_back(plot.log.read(cursor.next, kMaxSamples));
    series.name = name;
    series.first -= plot.start;
    cursor.next = plot.log.end();
  }
  if (!samples.series.empty()) news.emplace_back(std::move(samples));
}

}  // namespace oriel::server
