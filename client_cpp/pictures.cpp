#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client_cpp/client.hpp"
#include "client_cpp/decode.hpp"
#include "client_cpp/session.hpp"
#include "protocol/field_table.hpp"

namespace oriel::inline client {
namespace {

Future submit(const std::shared_ptr<Session>& session, const Framing& framing,
              const CaptureOptions& options) {
  return {session, session->submit(Capture{make_picture({}, framing, options)})};
}

Future submit(const std::shared_ptr<Session>& session, std::span<const Camera> cameras,
              const CaptureOptions& options) {
  Picture picture = make_picture(cameras, {}, options);
  if (!cameras.empty()) return {session, session->submit(Capture{std::move(picture)})};
  // To the daemon, no camera would mean one that frames the scene.
  auto nothing = std::make_shared<Reply>();
  nothing->succeed(Frames{});
  return {session, std::move(nothing)};
}

Future sent(Session& session, Future future) {
  session.link().send_now();
  return future;
}

Frame only(std::vector<Frame> frames) {
  if (frames.size() == 1) return std::move(frames[0]);
  throw Error(ErrorCode::malformed, "", "the daemon did not send one frame for one camera");
}

std::vector<Frame> decoded(Session& session, const Frames& frames) {
  if (!is_compressed(frames)) return decode_frames(frames);
  std::vector<Frame> result;
  session.sink().run_unlocked([&] { result = decode_frames(frames); });
  return result;
}

double seconds_or_forever(std::optional<double> timeout) {
  if (!timeout || *timeout >= 0) return timeout.value_or(kForever);
  throw Error(ErrorCode::out_of_range, "timeout",
              fmt::format("must be 0 or more, not {}", *timeout));
}

View open_view(const std::shared_ptr<Session>& session, std::span<const Camera> camera,
               const Framing& framing, const ViewOptions& options) {
  if (!std::isfinite(options.max_fps) || options.max_fps < 0) {
    throw Error(ErrorCode::out_of_range, "max_fps",
                fmt::format("must be finite and 0 or more, not {}", options.max_fps));
  }
  SetView properties{.picture = make_picture(camera, framing, options.picture),
                     .max_fps = options.max_fps,
                     .adaptive = options.adaptive};
  if (!options.picture.layers) properties.picture.layers = LayerFilter::for_views();
  if (!decodes_h264())
    properties.picture.encoding = std::min(properties.picture.encoding, Encoding::jpeg);
  View view(session, session->link().add_view(properties));
  session->ask<Done>(std::move(properties), "view");
  return view;
}

Exported export_own(Session& session, const std::filesystem::path& path,
                    std::span<const Camera> camera, const Framing& framing,
                    const ExportOptions& options) {
  const Picture picture =
      make_picture(camera, framing, {.settings = options.settings, .layers = options.layers});
  if (session.inspect().mirror().has_edits()) session.commit({});
  const VersionPtr version = session.inspect().mirror().version();
  Exported exported;
  session.sink().run_unlocked([&] { exported = oriel::export_povray(*version, picture, path); });
  return exported;
}

}  // namespace

Picture make_picture(std::span<const Camera> cameras, const Framing& framing,
                     const CaptureOptions& options) {
  Picture picture{.cameras = {cameras.begin(), cameras.end()},
                  .framing = framing,
                  .channels = options.channels,
                  .settings = options.settings,
                  .encoding = options.encoding,
                  .jpeg_quality = options.jpeg_quality};
  if (options.layers) picture.layers = {.only = true, .names = *options.layers};
  validate(picture);
  return picture;
}

Exported Client::export_povray(const std::filesystem::path& path, const Camera& camera,
                               const ExportOptions& options) const {
  return export_own(*session_, path, {&camera, 1}, {}, options);
}

Exported Client::export_povray(const std::filesystem::path& path, const Framing& framing,
                               const ExportOptions& options) const {
  return export_own(*session_, path, {}, framing, options);
}

Frame Client::capture(const Camera& camera, const CaptureOptions& options) const {
  return only(capture(std::span(&camera, 1), options));
}

Frame Client::capture(const Framing& framing, const CaptureOptions& options) const {
  return only(submit(session_, framing, options).result());
}

std::vector<Frame> Client::capture(std::span<const Camera> cameras,
                                   const CaptureOptions& options) const {
  return submit(session_, cameras, options).result();
}

Future Client::capture_async(const Camera& camera, const CaptureOptions& options) const {
  return capture_async(std::span(&camera, 1), options);
}

Future Client::capture_async(const Framing& framing, const CaptureOptions& options) const {
  return sent(*session_, submit(session_, framing, options));
}

Future Client::capture_async(std::span<const Camera> cameras, const CaptureOptions& options) const {
  return sent(*session_, submit(session_, cameras, options));
}

bool Future::done() const { return reply_->settled || session_->link().faults().ended(); }

std::vector<Frame> Future::result(std::optional<double> timeout) const {
  const Patience patience{.disconnected = session_->daemon().timeout(),
                          .total = seconds_or_forever(timeout),
                          .spins = true};
  const auto settled = [this] { return reply_->settled.load(); };
  if (!settled() && !session_->link().wait(settled, patience, "capture")) {
    throw Error(ErrorCode::timeout, "", fmt::format("the capture took over {} s", patience.total));
  }
  return decoded(*session_, reply_->get<Frames>());
}

View Client::view(const Camera& camera, const ViewOptions& options) const {
  return open_view(session_, {&camera, 1}, {}, options);
}

View Client::view(const Framing& framing, const ViewOptions& options) const {
  return open_view(session_, {}, framing, options);
}

View& View::operator=(View&& other) noexcept {
  std::swap(session_, other.session_);
  std::swap(number_, other.number_);
  return *this;
}

View::~View() { close(); }

std::optional<Frame> View::next(std::optional<double> timeout) const {
  return session_->link().next_frame(number_, {.total = seconds_or_forever(timeout)});
}

std::uint64_t View::set_camera(const Camera& camera) const {
  validate(camera);
  return session_->link().change_view(number_,
                                      [&](Picture& picture) { picture.cameras = {camera}; });
}

std::uint64_t View::set(const Patch& settings) const {
  const Patch patch = checked(settings_fields(), settings);
  return session_->link().change_view(
      number_, [&](Picture& picture) { apply_patch(picture.settings, patch); });
}

void View::close() const {
  if (session_ && session_->usable()) session_->link().remove_view(number_);
}

}  // namespace oriel::inline client
