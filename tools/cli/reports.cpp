// The commands that print what is there.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "protocol/address.hpp"
#include "protocol/json_writer.hpp"
#include "protocol/report_json.hpp"
#include "protocol/text.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/json.hpp"

namespace oriel::cli {
namespace {

std::string mebibytes(std::uint64_t bytes) {
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
}

std::string describe(const std::vector<PassStatus>& passes) {
  Words times;
  for (const PassStatus& pass : passes) {
    times.push_back(fmt::format("{} {:.3f}", printable(pass.name), pass.milliseconds));
  }
  return fmt::format("{} ms", fmt::join(times, ", "));
}

void print(const SceneStatus& scene) {
  fmt::print("\nscene {}: step {}, time {:g} s, episode {}\n", in_quotes(scene.name), scene.step,
             scene.time, scene.episode);
  fmt::print("  {} nodes, {} instances, {} of resources, {} views\n", scene.nodes, scene.instances,
             mebibytes(scene.resource_bytes), scene.views);
  fmt::print("  {} of its quota{}\n", mebibytes(scene.memory_bytes),
             scene.temporary
                 ? fmt::format("; deleted after {:g} s with nobody connected", *scene.temporary)
                 : "");
  for (const ProducerStatus& producer : scene.producers) {
    fmt::print("  producer {}: step {}, {}\n", in_quotes(producer.name), producer.step,
               producer.connected ? "connected" : "gone");
  }
}

void print(const Status& status, const std::string& url) {
  fmt::print("daemon   Oriel {}, up for {:.0f} s\n", printable(status.version),
             status.uptime_seconds);
  fmt::print("viewer   {}\n", url);
  fmt::print("device   {}{}\n", printable(status.device), status.software ? ", on the CPU" : "");
  if (!status.source.empty()) {
    fmt::print("follows  {}, {}\n", printable(status.source),
               status.caught_up ? "in step" : "catching up");
  }
  if (status.replicas > 0) fmt::print("replicas {}\n", status.replicas);
  fmt::print("clients  {} connections, {} views\n", status.connections, status.views);
  fmt::print("steps    {} applied, {} merged, {} refused\n", status.steps_applied,
             status.steps_merged, status.steps_refused);
  fmt::print("frames   {} sent, {} shared, {} dropped, {} captures\n", status.frames_sent,
             status.frames_shared, status.frames_dropped, status.captures);
  fmt::print("traffic  {} received, {} sent, {} through shared memory\n",
             mebibytes(status.bytes_received), mebibytes(status.bytes_sent),
             mebibytes(status.bytes_shared));
  fmt::print("memory   {}, and {} on the device\n", mebibytes(status.memory_bytes),
             mebibytes(status.device_memory_bytes));
  if (!status.passes.empty()) fmt::print("passes   {}\n", describe(status.passes));
  if (const GlassStatus& glass = status.glass; glass.active) {
    fmt::print("glass    {} volumes and {} triangles traced by {}, {} samples in {} pixels\n",
               glass.volumes, glass.triangles, printable(glass.backend), glass.samples,
               glass.pixels);
  }
  for (const SceneStatus& scene : status.scenes) print(scene);
}

std::string allowed_values(const Field& field) {
  if (field.type == FieldType::choice) return fmt::to_string(fmt::join(field.choices, " | "));
  std::string text(to_string(field.type));
  if (has_range(field)) text += fmt::format(", {:g} to {:g}", field.min, field.max);
  if (!field.unit.empty()) text += fmt::format(" {}", field.unit);
  return text;
}

void print(const Field& field) {
  fmt::print("{} = {}  ({})\n    {}\n", field.path,
             field.default_text.empty() ? "none" : field.default_text, allowed_values(field),
             field.doc);
  Words presets;
  for (const auto& [preset, text] : preset_defaults(field)) {
    presets.push_back(fmt::format("{} {}", preset, text));
  }
  if (!presets.empty()) fmt::print("    Presets: {}.\n", fmt::join(presets, ", "));
}

[[noreturn]] void refuse_prefix(const std::string& prefix) {
  const bool is_group = prefix.find('.') == std::string::npos;
  std::vector<std::string_view> names;
  for (const Field& field : settings_fields().fields) {
    names.push_back(is_group ? split(field.path, '.').first : field.path);
  }
  const std::string hint = suggestion(prefix, names);
  throw Error(ErrorCode::unknown_name, printable(prefix),
              "no such setting" + (hint.empty() ? "; `oriel settings` lists them all" : hint));
}

void print(const bench::Result& result) {
  fmt::print("{:<16}", result.workload);
  if (!result.figures.empty()) {
    fmt::print("{:9} {}", result.times.count, result.counted);
    for (const auto& [name, value] : result.figures) fmt::print(", {} {:.4g}", name, value);
    fmt::print("\n");
    if (!result.passes.empty()) fmt::print("{:<16}passes: {}\n", "", describe(result.passes));
    return;
  }
  if (result.poses_per_second) {
    fmt::print("{:9.2f} us of the caller's time a step; lossless, {:.1f} M poses/s\n",
               result.times.median * 1e3, *result.poses_per_second / 1e6);
    return;
  }
  fmt::print("{:9.3f} ms median of {}, from {:.3f} to {:.3f}", result.times.median,
             result.times.count, result.times.min, result.times.max);
  if (result.in_flight_ms) fmt::print("; four in flight, {:.3f} ms each", *result.in_flight_ms);
  fmt::print("\n");
  if (!result.passes.empty()) fmt::print("{:<16}passes: {}\n", "", describe(result.passes));
}

}  // namespace

void status(const std::string& address, bool json) {
  const auto client = connect_as_guest({.address = address});
  const Status status = client.status();
  const std::string url = viewer_url(parse_address(client.address()));
  if (json) {
    Json report = json_of(status);
    add_members(report,
                {{"url", url}, {"view_url", viewer_url(parse_address(client.view_address()))}});
    fmt::print("{}\n", to_string(report, 2));
  } else {
    print(status, url);
  }
}

void token(const Place& place, bool edit, bool json) {
  const Invitation made = connect_as_guest(place).invite(edit);
  if (json) {
    const Json report =
        json_object({{"token", made.token}, {"address", made.address}, {"url", made.url}});
    fmt::print("{}\n", to_string(report, 2));
  } else {
    fmt::print("token    {}\naddress  {}\nviewer   {}\n", made.token, made.address, made.url);
  }
}

void settings(const std::string& prefix, bool json) {
  std::vector<Field> fields;
  std::ranges::copy_if(settings_fields().fields, std::back_inserter(fields),
                       [&](const Field& field) { return field.path.starts_with(prefix); });
  if (fields.empty()) refuse_prefix(prefix);
  if (json) {
    fmt::print("{}\n", to_string(json_of(fields), 2));
  } else {
    for (const Field& field : fields) print(field);
  }
}

void benchmark(const Words& workloads, const bench::Options& options, bool json) {
  bool first = true;
  bench::measure(workloads, options, [&](const bench::Result& result) {
    if (json) {
      fmt::print("{}\n", json_text(result));
    } else {
      if (std::exchange(first, false)) fmt::print("{}\n", result.device);
      print(result);
    }
    std::fflush(stdout);
  });
}

}  // namespace oriel::cli
