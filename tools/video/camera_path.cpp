#include "tools/video/camera_path.hpp"

#include <algorithm>

#include "client_cpp/import/files.hpp"
#include "protocol/json.hpp"
#include "protocol/scene_file.hpp"

namespace oriel::video {
namespace {

constexpr std::size_t kFovNumber = 6;

const Json& required_member(const Json& object, const char* key) {
  const Json* member = object.find(key);
  if (member == nullptr) object.fail(std::string("needs \"") + key + "\"");
  return *member;
}

Point point_in(const Json& json) {
  const Json::List& list = json.list();
  if (list.size() != 3) json.fail("expected [x, y, z]");
  return {list[0].number(), list[1].number(), list[2].number()};
}

}  // namespace

CameraPath::CameraPath(const std::filesystem::path& file, const Framing& defaults)
    : defaults_(defaults) {
  const auto read_key = [&](const Json& key) {
    key.allow_only({"time", "eye", "target", "fov"});
    const Json& time = required_member(key, "time");
    if (!keys_.empty() && time.number() <= end()) time.fail("must be later than the key before");
    const Point eye = point_in(required_member(key, "eye"));
    const Point target = key.find("target") == nullptr && defaults.target
                             ? *defaults.target
                             : point_in(required_member(key, "target"));
    const double fov = key.find("fov") != nullptr ? key.find("fov")->number() : defaults.fov;
    try {
      Camera::look_at(eye, target, fov);
    } catch (const Error& error) {
      key.fail(error.what(), error.code());
    }
    keys_.push_back(
        {time.number(), {eye[0], eye[1], eye[2], target[0], target[1], target[2], fov}});
  };
  const Bytes text = read_file(file);
  read_json_text(as_text(text), file.string(), [&](const Json& root) {
    const bool is_list = root.get<Json::List>() != nullptr;
    if (!is_list) root.allow_only({"keys", "interpolation"});
    if (const Json* kind = is_list ? nullptr : root.find("interpolation")) {
      smooth_ = kind->string() == "smooth";
      if (!smooth_ && kind->string() != "linear") kind->fail(R"(expected "smooth" or "linear")");
    }
    const Json& keys = is_list ? root : required_member(root, "keys");
    if (keys.list().empty()) keys.fail("needs at least one key");
    std::ranges::for_each(keys.list(), read_key);
  });
}

// That of the parabola through a key and its neighbours. Beside a pause the camera is at rest, or
// it would swing out of it and back.
double CameraPath::slope(std::size_t key, std::size_t number) const {
  const Key& here = keys_[key];
  const Key& before = keys_[std::max<std::size_t>(key, 1) - 1];
  const Key& after = keys_[std::min(key + 1, keys_.size() - 1)];
  const auto chord = [&](const Key& from, const Key& to) {
    return (to.numbers[number] - from.numbers[number]) / (to.time - from.time);
  };
  if (&before == &here || &after == &here) return chord(before, after);
  const auto first = static_cast<std::ptrdiff_t>(number / 3 * 3);
  const auto pauses = [&](const Key& other) {
    return std::equal(here.numbers.begin() + first,
                      here.numbers.begin() + std::min<std::ptrdiff_t>(first + 3, kFovNumber + 1),
                      other.numbers.begin() + first);
  };
  if (pauses(before) || pauses(after)) return 0;
  const double share = (here.time - before.time) / (after.time - before.time);
  return (1 - share) * chord(before, here) + share * chord(here, after);
}

Framing CameraPath::at(double time) const {
  const std::size_t next = std::ranges::upper_bound(keys_, time, {}, &Key::time) - keys_.begin();
  Numbers n = keys_[std::max<std::size_t>(next, 1) - 1].numbers;
  if (next > 0 && next < keys_.size()) {
    const Key& from = keys_[next - 1];
    const Key& to = keys_[next];
    const double span = to.time - from.time;
    const double s = (time - from.time) / span;
    for (std::size_t i = 0; i < n.size(); ++i) {
      const double rise = to.numbers[i] - from.numbers[i];
      n[i] += s * rise;
      if (!smooth_) continue;
      // Hermite's cubic, as a departure from the chord.
      n[i] += s * (1 - s) *
              ((1 - s) * (span * slope(next - 1, i) - rise) - s * (span * slope(next, i) - rise));
    }
    const auto [least, most] = std::minmax(from.numbers[kFovNumber], to.numbers[kFovNumber]);
    n[kFovNumber] = std::clamp(n[kFovNumber], least, most);
  }
  Framing framing = defaults_;
  framing.eye = {n[0], n[1], n[2]};
  framing.target = {n[3], n[4], n[5]};
  framing.fov = n[kFovNumber];
  return framing;
}

}  // namespace oriel::video
