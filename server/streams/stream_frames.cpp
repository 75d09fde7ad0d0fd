#include <algorithm>
#include <utility>

#include "protocol/machine.hpp"
#include "server/image_encoder.hpp"
#include "server/streams/stream.hpp"

namespace oriel::server {
namespace {

/// A key frame is several times the size of the others, and the next ones make up for it.
constexpr double kKeyCoarsening = 4;
/// With fewer, slices would take cores from whoever makes the steps and decodes the frames.
constexpr unsigned kCoresForSlices = 6;
/// Smaller pictures are encoded before the threads have woken.
constexpr std::uint64_t kPixelsForSlices = 200'000;

/// For a worker.
void compress_outcome(Outcome& outcome, const Compression& how) {
  const Clock::time_point start = Clock::now();
  StreamInfo& info = outcome.frames.stream;
  try {
    info.key = compress(outcome.frames.frames.front(), how);
  } catch (const std::exception&) {
    outcome.error = current_error();
  }
  info.encode_ms = static_cast<float>(to_seconds(Clock::now() - start) * 1e3);
}

const Image* color_of(const Outcome& outcome) {
  const Image& first = outcome.frames.frames.front().images.front();
  return first.channel == Channel::color ? &first : nullptr;
}

}  // namespace

void Stream::on_drawn(Outcome outcome) {
  const Clock::time_point now = Clock::now();
  Take& take = takes_.back();
  const Drawing& drawing = outcome.drawing;
  // Waiting counts only as far as other streams would cause it: fewer pixels do not shorten a
  // capture.
  take.cost = {.effort = outcome.subject.effort,
               .device_seconds = drawing.seconds,
               .stage_seconds = std::min(to_seconds(now - take.since),
                                         drawing.seconds * daemon_.streams.busy(now))};
  failed_ = outcome.error.has_value();
  provisional_ = drawing.provisional ? std::optional(drawing.prepared) : std::nullopt;

  // A view that frames the scene keeps the first camera that had something to show.
  const Picture& picture = *request_.picture;
  if (!failed_ && outcome.subject.picture == request_.picture && picture.cameras.empty() &&
      picture.framing.camera.empty() && outcome.subject.version->instance_count > 0) {
    Picture framed = picture;
    framed.cameras = {outcome.camera};
    request_.picture = std::make_shared<const Picture>(std::move(framed));
  }
  take.shot = nullptr;
  take.drawn = std::move(outcome);
  if (take.drawn->drawing.unsettled && take.revision == revision_) ++revision_;
  encode_next();
  update();
}

bool Stream::is_wanted(const Take& take) const {
  if (!take.refinement) return !take.tickets.empty();
  // A refinement that is outdated or lacks something is no better than what is on show.
  const bool useful = refinement_ && !take.drawn->drawing.provisional;
  return std::any_of(take.tickets.begin(), take.tickets.end(), [&](const Viewer::Ticket& ticket) {
    return useful || !ticket.viewer->has_seen_anything();
  });
}

void Stream::encode_next() {
  while (!encoding_ && !takes_.empty() && takes_.front().drawn) {
    Take& take = takes_.front();
    if (!is_wanted(take)) {
      takes_.pop_front();
    } else if (take.drawn->error || take.drawn->subject.picture->encoding == Encoding::raw) {
      take.drawn->frames.stream.key = true;
      take.since = Clock::now();
      finish(std::move(*take.drawn));
    } else {
      encode(take);
    }
  }
}

void Stream::encode(Take& take) {
  const Picture& picture = *take.drawn->subject.picture;
  const Camera& camera = take.drawn->frames.frames.front().camera;
  Compression how{
      picture.encoding,   picture.jpeg_quality, take.drawn->frames.alpha,
      take.drawn->layout, video_.get(),         {.quantizer = quantizer_of(picture.jpeg_quality)}};
  if (take.refinement) {
    how.encoding = std::min(how.encoding, Encoding::jpeg);
    how.jpeg_quality = take.refinement->jpeg_quality;
  } else if (request_.adaptive) {
    if (adaptation_.prefers_jpeg()) how.encoding = std::min(how.encoding, Encoding::jpeg);
    take.cost.quantizer = how.video_options.quantizer = adaptation_.quantizer();
    how.video_options.key_coarsening = kKeyCoarsening;
    how.jpeg_quality = std::min(jpeg_quality_of(*take.cost.quantizer), kBestHalvedQuality);
  }
  if (how.encoding == Encoding::h264) {
    static const bool has_cores = usable_cores() >= kCoresForSlices;
    how.video_options.parallel = has_cores && !daemon_.streams.crowded() &&
                                 std::uint64_t{camera.width} * camera.height >= kPixelsForSlices;
    const auto in_sync = [](const Viewer::Ticket& ticket) { return ticket.viewer->in_sync; };
    how.video_options.key = !std::all_of(take.tickets.begin(), take.tickets.end(), in_sync);
    for (Viewer* viewer : viewers_) viewer->in_sync = false;
    for (const Viewer::Ticket& ticket : take.tickets) ticket.viewer->in_sync = true;
  }

  encoding_ = true;
  take.since = Clock::now();
  daemon_.workers([&network = daemon_.network, weak = weak_from_this(), video = video_, how,
                   outcome = std::move(*take.drawn)]() mutable {
    compress_outcome(outcome, how);
    network([weak, outcome = std::move(outcome)]() mutable {
      const std::shared_ptr<Stream> self = weak.lock();
      if (!self) return;
      self->encoding_ = false;
      self->finish(std::move(outcome));
      self->encode_next();
      self->update();
    });
  });
}

void Stream::finish(Outcome outcome) {
  Take take = std::move(takes_.front());
  takes_.pop_front();
  finished_at_ = Clock::now();
  const Image* color = outcome.error ? nullptr : color_of(outcome);
  const Encoding encoding = color != nullptr ? color->encoding : Encoding::zstd;
  // The viewers were counted in for a video frame that did not come about.
  if (encoding != Encoding::h264 && !take.refinement) {
    for (Viewer* viewer : viewers_) viewer->in_sync = false;
  }
  if (outcome.error) {
    failed_ = true;
    for (const Viewer::Ticket& ticket : take.tickets)
      ticket.viewer->fail(*outcome.error, outcome.subject);
    return;
  }

  StreamInfo& info = outcome.frames.stream;
  info.provisional = outcome.drawing.provisional;
  info.refined =
      take.refinement && take.refinement->last && !info.provisional && !outcome.drawing.unsettled;
  info.viewers = static_cast<std::uint32_t>(take.tickets.size());
  info.render_ms = static_cast<float>(outcome.drawing.seconds * 1e3);
  FrameCost& cost = take.cost;
  for (const Image& image : outcome.frames.frames.front().images)
    cost.bytes += image.bytes.size() + image.size;
  const double bits = 8 * static_cast<double>(cost.bytes);
  if (request_.adaptive) pacer_.on_sent(finished_at_, bits / adaptation_.conditions().capacity);
  if (request_.adaptive && !take.refinement) {
    bits_ = bits;
    if (encoding < Encoding::jpeg) cost.quantizer.reset();
    cost.outsized = encoding == Encoding::h264 && info.key;
    cost.stage_seconds = std::max(cost.stage_seconds, to_seconds(finished_at_ - take.since));
    adaptation_.on_frame(cost, finished_at_);
  }

  if (info.viewers > 1) daemon_.counts.frames_shared += info.viewers - 1;
  for (Viewer::Ticket& ticket : take.tickets) {
    Viewer& viewer = *ticket.viewer;
    viewer.send(outcome, std::move(ticket), request_.adaptive);
  }
}

}  // namespace oriel::server
