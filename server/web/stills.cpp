#include "server/web/stills.hpp"

#include <fmt/format.h>

#include "protocol/bodies.hpp"
#include "server/web/limits.hpp"
#include "server/web/page_view.hpp"

namespace oriel::server::web {

void Stills::pick(std::uint64_t request, Picture picture, bool report) {
  if (report) client_.require_edit();
  start({request, client_.shown().scene.version(), report && &client_.shown() == &client_.hosted()},
        std::move(picture));
}

void Stills::screenshot(std::uint64_t request, Picture picture) {
  start({request}, std::move(picture));
}

void Stills::start(Still still, Picture picture) {
  if (waiting_.size() >= kMaxStills) {
    throw Error(ErrorCode::busy, "", fmt::format("{} picks and screenshots wait", kMaxStills));
  }
  client_.capture(++last_number_, std::move(picture), true);
  waiting_.emplace(last_number_, std::move(still));
}

void Stills::finish(Message answer, Budget::Charge pixels) {
  Still& still = waiting_.at(answer.request);
  try {
    if (const auto* failure = std::get_if<Failure>(&answer.body)) throw failure->error();
    const CameraFrame& frame = std::get<Frames>(answer.body).frames.front();
    if (!still.version) {
      still.pixels = std::move(pixels);
      answer_screenshot(answer.request, frame);
      return;
    }
    answer_pick(still, frame);
  } catch (const std::exception&) {
    page_.error(still.request, current_failure());
  }
  waiting_.erase(answer.request);
}

void Stills::answer_pick(const Still& still, const CameraFrame& frame) {
  const auto [pick, depth] = hit_in(frame);
  Json result = json_object({{"id", pick.id}});
  if (pick.id != 0) {
    const Rider body = instance_with_id(*still.version, pick.id, "id");
    const Transform pose = rigid_pose(*still.version, body);
    // A row vector times a rotation turns it back.
    const glm::dvec3 local = (to_vector(pick.point) - pose.position) * pose.linear;
    add_members(result, {{"node", body.node->name},
                         {"index", body.index},
                         {"point", pick.point},
                         {"normal", pick.normal},
                         {"depth", depth},
                         {"local", to_point(local)}});
    if (still.report) client_.handle({.body = pick}, 0);
  }
  page_.result(still.request, std::move(result));
}

void Stills::answer_screenshot(std::uint64_t number, const CameraFrame& frame) {
  const ImageSize size{frame.camera.width, frame.camera.height};
  background_.make_png(frame, [this, number, size](Background::Result<std::string>& png) {
    const Still still = std::move(waiting_.extract(number).mapped());
    if (const auto* error = std::get_if<Error>(&png)) {
      page_.error(still.request, Failure::from(*error));
      return;
    }
    const Json header = json_object(
        {{"type", "result"}, {"request", still.request}, {"width", size[0]}, {"height", size[1]}});
    page_.binary(header, bytes_of(std::move(std::get<std::string>(png))), still.pixels);
  });
}

}  // namespace oriel::server::web
