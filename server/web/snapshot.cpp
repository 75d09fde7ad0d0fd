// One picture for one HTTP request.

#include <fmt/format.h>

#include "protocol/address.hpp"
#include "protocol/checks.hpp"
#include "protocol/field_table.hpp"
#include "protocol/parsing.hpp"
#include "protocol/text.hpp"
#include "server/background.hpp"
#include "server/client.hpp"
#include "server/web/http.hpp"
#include "server/web/page_view.hpp"

namespace oriel::server::web {
namespace {

template <class T, std::size_t N>
std::array<T, N> numbers(const std::string& key, std::string_view text, char separator,
                         const char* form) {
  std::array<T, N> result{};
  for (std::size_t i = 0; i < N; ++i) {
    const auto [word, rest] = i + 1 < N ? split(text, separator) : std::pair(text, text);
    const std::optional<T> number = parse_number<T>(word);
    if (!number) throw Error(ErrorCode::invalid_argument, key, fmt::format("expected {}", form));
    result[i] = *number;
    text = rest;
  }
  return result;
}

template <class T>
T number(const std::string& key, std::string_view text) {
  return numbers<T, 1>(key, text, ',', std::is_integral_v<T> ? "a whole number" : "a number")[0];
}

LayerFilter only_layers(std::string_view list) {
  LayerFilter filter{.only = true};
  for (; !list.empty(); list = split(list, ',').second) {
    filter.names.emplace_back(split(list, ',').first);
  }
  return filter;
}

void read_parameter(Picture& picture, const std::string& key, const std::string& value) {
  Framing& framing = picture.framing;
  if (key == "size") {
    framing.size = numbers<std::uint32_t, 2>(key, value, 'x', "WIDTHxHEIGHT");
  } else if (key == "eye" || key == "target") {
    (key == "eye" ? framing.eye : framing.target) = numbers<double, 3>(key, value, ',', "X,Y,Z");
  } else if (key == "fov") {
    framing.fov = number<double>(key, value);
  } else if (key == "camera") {
    framing.camera = value;
  } else if (key == "world") {
    framing.world = number<std::uint32_t>(key, value);
  } else if (key == "layers") {
    picture.layers = only_layers(value);
  } else if (key == "quality" && picture.encoding == Encoding::jpeg) {
    picture.jpeg_quality = number<std::uint32_t>(key, value);
  } else if (key == "preset" || key == "set") {
    auto [path, given] =
        parse_assignment(settings_fields(), key == "set" ? value : "preset=" + value);
    picture.settings[path] = std::move(given);
  } else if (key != "_") {  // which dashboards add to defeat caches
    throw Error(ErrorCode::invalid_argument, printable(key),
                "is not one of scene, size, eye, target, fov, camera, world, layers, preset, set, "
                "token and, for a JPEG, quality");
  }
}

/// A client of the scene that makes one capture.
class Snapshot final : Link {
 public:
  Snapshot(Daemon& daemon, const std::string& scene, Respond respond)
      : respond_(std::move(respond)),
        background_(daemon),
        outlet_(daemon, *this),
        client_(daemon, *this, outlet_, {.scene = scene}, {Role::view, scene}, {}) {
    ++under_way;
  }
  ~Snapshot() { --under_way; }
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

  void take(Picture picture) {
    if (picture.encoding == Encoding::jpeg) {
      picture.settings = opaque(*client_.hosted().scene.version(), std::move(picture.settings));
    }
    client_.capture(1, std::move(picture), false);
  }

  /// Each takes its turn on the device, so many would crowd the views out.
  static inline std::size_t under_way = 0;

 private:
  void send(Message message, Budget::Charge /*pixels*/) override {
    if (const auto* failure = std::get_if<Failure>(&message.body)) {
      respond_(HttpResponse::from(failure->error()));
      return;
    }
    const Frames& frames = std::get<Frames>(message.body);
    response_.headers = {{"Oriel-Step", fmt::to_string(frames.step)},
                         {"Oriel-Time", fmt::to_string(frames.time)}};
    const Image& image = frames.frames.front().images.front();
    if (image.encoding == Encoding::jpeg) {
      finish("image/jpeg", {image.bytes.as<char>().data(), image.bytes.size()});
      return;
    }
    background_.make_png(frames.frames.front(), [this](Background::Result<std::string>& png) {
      const Error* error = std::get_if<Error>(&png);
      error != nullptr ? respond_(HttpResponse::from(*error))
                       : finish("image/png", std::move(std::get<std::string>(png)));
    });
  }

  void finish(const char* content_type, std::string file) {
    response_.content_type = content_type;
    response_.body = std::move(file);
    respond_(std::move(response_));
  }

  bool keeps_up() const override { return true; }
  void set_timer(Clock::time_point /*time*/) override {}  // only views ask

  const Respond respond_;
  HttpResponse response_;
  Background background_;
  Outlet outlet_;
  Client client_;
};

}  // namespace

std::shared_ptr<void> take_snapshot(Daemon& daemon, const Grant& grant, const Query& query,
                                    bool png, const Respond& respond) {
  std::string scene = grant.default_scene();
  Picture picture{.encoding = png ? Encoding::raw : Encoding::jpeg};
  for (const auto& [key, value] : query) {
    if (key == "scene") {
      scene = value;
    } else {
      read_parameter(picture, key, value);
    }
  }
  validate(picture);
  grant.require(scene);
  if (!daemon.scenes.contains(scene)) {
    throw Error(ErrorCode::unknown_name, "scene", "there is none called " + in_quotes(scene));
  }
  if (Snapshot::under_way >= daemon.limits[Limit::snapshots])
    throw daemon.limits.fullness(Limit::snapshots);
  auto snapshot = std::make_shared<Snapshot>(daemon, scene, respond);
  snapshot->take(std::move(picture));
  return snapshot;
}

}  // namespace oriel::server::web
