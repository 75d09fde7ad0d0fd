#include "renderer/glass/tracer.hpp"

#include <glad/gl.h>

namespace oriel {
namespace {

/// How long a slice goes on, and the pixels of one band, which cannot be interrupted.
struct TracePace {
  std::chrono::milliseconds slice;
  int pixels;
};
constexpr TracePace kGpuPace{std::chrono::milliseconds(4), 1 << 20};
constexpr TracePace kCpuPace{std::chrono::milliseconds(40), 1 << 12};

/// A view that has not been drawn for so long starts afresh.
constexpr std::chrono::minutes kLongestTraceRest{1};
/// The rows that a thread of the report counts.
constexpr int kReportRows = 16;

constexpr glsl::TraceReport kEmptyReport{.crowding_eye = ~0U, .crowding_path = ~0U, .fewest = ~0U};

bool shows_the_same(const RenderJob& a, const RenderJob& b) {
  return a.cameras == b.cameras && a.settings == b.settings && a.layers == b.layers &&
         a.hidden == b.hidden;
}

}  // namespace

void Tracer::begin(const RenderJob& job, bool traced) {
  job_ = &job;
  began_ = Clock::now();
  deadline_.reset();
  unfinished_ = unsettled_ = false;
  trace_ = traced ? &trace_of(job) : nullptr;
  awaited_camera_ = traced ? std::exchange(trace_->resume_at, {}) : std::nullopt;
  traces_.remove_if([&](const Trace& trace) {
    const std::uint64_t view = trace.shown.view;
    const bool idle = view == 0 || view == job.view || began_ - trace.used > kLongestTraceRest;
    return &trace != trace_ && trace.ticket.expired() && idle;
  });
  if (traces_.empty()) rounds_.clear();
}

Tracer::Trace& Tracer::trace_of(const RenderJob& job) {
  auto found = std::ranges::find_if(traces_, [&](const Trace& trace) {
    return job.ticket != nullptr && trace.ticket.lock() == job.ticket;
  });
  if (found != traces_.end()) return *found;

  // A capture takes over the textures of one that is done.
  found = std::ranges::find_if(traces_, [&](const Trace& trace) {
    return trace.shown.view == job.view && (job.view != 0 || trace.ticket.expired());
  });
  Trace& trace = found != traces_.end() ? *found : traces_.emplace_back();
  const GeometryRefractionSettings& settings = job.settings.geometry_refraction;
  const bool goes_on = job.view != 0 && settings.progressive && !trace.resume_at &&
                       trace.version.lock() == job.version && shows_the_same(trace.shown, job);
  for (auto& [camera, sums] : trace.sums) {
    if (!goes_on) sums = {std::move(sums.radiance), std::move(sums.squares)};
    sums.wanted = 0;
  }
  trace.ticket = job.ticket;
  trace.shown = {.cameras = job.cameras,
                 .settings = job.settings,
                 .layers = job.layers,
                 .hidden = job.hidden,
                 .view = job.view};
  trace.version = job.version;
  trace.used = began_;
  trace.resume_at.reset();
  return trace;
}

bool Tracer::postpones(std::span<const Strip> strips) {
  if (!active()) return false;
  if (awaited_camera_ == strips.front().camera_index) awaited_camera_.reset();
  // Pictures that were traced in earlier slices are drawn once all are, and so only once more.
  unfinished_ |= awaited_camera_.has_value();
  return awaited_camera_ || trace_->resume_at;
}

Tracer::Sums& Tracer::sums_of(std::span<const Strip> strips) {
  const Camera& whole = job_->cameras[strips.front().camera_index];
  const glm::ivec2 size(whole.width, whole.height);
  Sums& sums = trace_->sums[strips.front().camera_index];
  if (sums.radiance.size() != size) {
    sums = {{"traced glass", gl::Format::rgba32f, size},
            {"traced glass's squares", gl::Format::r32f, size}};
  }
  sums.radiance.reserve(static_cast<int>(strips.size()));
  sums.squares.reserve(static_cast<int>(strips.size()));
  const GeometryRefractionSettings& settings = job_->settings.geometry_refraction;
  if (sums.wanted != 0) return sums;
  sums.wanted = sums.done + (sums.converged ? 0 : settings.samples);
  if (job_->view != 0 && settings.progressive) {
    sums.wanted = std::min(sums.wanted, settings.max_samples);
  }
  return sums;
}

bool Tracer::trace(std::span<const Strip> strips, const ViewList& views,
                   const TraceRounds::Options& options, gl::PassTimer& timer) {
  const GeometryRefractionSettings& settings = job_->settings.geometry_refraction;
  const auto cameras = static_cast<int>(strips.size());
  Sums& sums = sums_of(strips);
  if (sums.done < sums.wanted) {
    report_buffer_.assign(std::span(&kEmptyReport, 1));
    report_buffer_.bind_storage(glsl::kTraceReportStorage);
    sums.radiance.bind_image(0);
    sums.squares.bind_image(1);
    add_paths(sums, views, options, timer);
    read_report(sums, cameras);
  }
  report_ = sums.report;
  samples_ = sums.done;
  if (sums.done < sums.wanted) {
    trace_->resume_at = strips.front().camera_index;
    unfinished_ = true;
    return false;
  }
  unsettled_ |= job_->view != 0 && settings.progressive && !sums.converged &&
                sums.done < settings.max_samples;
  sums.radiance.bind(glsl::kBackdropUnit);
  return true;
}

void Tracer::add_paths(Sums& sums, const ViewList& views, const TraceRounds::Options& options,
                       gl::PassTimer& timer) {
  const TracePace pace = device_.prefers_compute() ? kGpuPace : kCpuPace;
  // What each slice draws before it traces must not take most of the time.
  const Clock::time_point now = Clock::now();
  if (!deadline_) {
    deadline_ = now + std::clamp<Clock::duration>(now - began_, pace.slice, 8 * pace.slice);
  }
  const glm::ivec2 size = sums.radiance.size();
  const int tile_rows = std::max(pace.pixels / (size.x * glsl::kTraceTile), 1);
  for (;;) {
    const int rows = std::min(tile_rows * glsl::kTraceTile, size.y - sums.row);
    const int end = std::min(sums.done + glsl::kPathsAtOnce, sums.wanted);
    views.bind(sums.camera);
    rounds_.add_paths({sums.camera, sums.row, {size.x, rows}, sums.done, end}, options, timer);
    if ((sums.row += rows) == size.y) {
      sums.row = 0;
      sums.camera = (sums.camera + 1) % views.size();
      if (sums.camera == 0) sums.done = end;
    }
    if (sums.done == sums.wanted) return;
    if (job_->ticket != nullptr && Clock::now() >= *deadline_) return;
  }
}

void Tracer::read_report(Sums& sums, int cameras) {
  const bool whole = sums.done == sums.wanted;
  if (whole) {
    device_.programs().use({"glass/report.comp"});
    glUniform1i(0, kReportRows);
    gl::dispatch(sums.radiance.size(), {64, kReportRows}, cameras);
  }
  sums.report = gl::read_record<glsl::TraceReport>(report_buffer_, 0, staging_);
  sums.converged = whole && sums.report.converged == sums.report.pixels;
}

}  // namespace oriel
