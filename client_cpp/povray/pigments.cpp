#include "client_cpp/povray/pigments.hpp"

#include "protocol/materials/draw_state.hpp"

namespace oriel::povray {
namespace {

constexpr std::array kChannelNames{"red", "green", "blue"};

int channel_of(const TextureSlot& slot, int usual) {
  return slot.channel == TextureChannel::automatic ? usual : static_cast<int>(slot.channel) - 1;
}

/// As in shaders/geometry/shape_uv.glsl. `select` takes its second argument if the first is
/// negative.
std::array<std::string, 2> coordinates_on(ShapeKind kind) {
  std::array<std::string, 2> top{"0.5 + 0.5 * x", "0.5 - 0.5 * y"};
  const std::array<std::string, 2> ends{"0.5 + 0.5 * select(z, -x, x)", top[1]};
  std::array<std::string, 2> side{"0.5 + atan2(y, x) / (2 * pi)", "0.5 - 0.5 * z"};
  std::string on_side = "abs(z) - 0.9999";
  switch (kind) {
    case ShapeKind::mesh:
      return {"x", "y"};
    case ShapeKind::plane:
      return top;
    case ShapeKind::ellipsoid:
      return {side[0], "atan2(sqrt(x * x + y * y), z) / pi"};
    case ShapeKind::capsule:
      return side;
    case ShapeKind::box:
      on_side = "abs(z) - max(abs(x), abs(y))";
      side[0] = "0.5 + 0.5 * select(abs(y) - abs(x), select(x, -y, y), select(y, x, -x))";
      [[fallthrough]];
    default:
      return {fmt::format("select({}, {}, {})", on_side, side[0], ends[0]),
              fmt::format("select({}, {}, {})", on_side, side[1], ends[1])};
  }
}

std::string wrapped(const std::string& value, TextureWrap wrap, std::uint32_t texels) {
  if (wrap == TextureWrap::repeat) return value;
  const double rim = 0.5 / texels;
  const std::string inside =
      wrap == TextureWrap::clamp ? value : fmt::format("1 - abs(mod(abs({}), 2) - 1)", value);
  return fmt::format("min(max({}, {:.9g}), {:.9g})", inside, rim, 1 - rim);
}

/// Declares what reads a slot, and gives the expression for its colour at a point.
std::string declare_lookup(Script& script, const TextureSlot& slot, ShapeKind kind, bool srgb) {
  const std::string name = script.identifier("Image");
  const bool smooth = slot.filter == TextureFilter::linear;
  script.line("#declare {} = function {{ pigment {{ image_map {{ {} gamma {}{} }} }} }}", name,
              script.image(slot.image), srgb ? "srgb" : "1", smooth ? " interpolate 2" : "");
  const auto [u, v] = coordinates_on(kind);
  const double c = std::cos(glm::radians(slot.rotation));
  const double s = std::sin(glm::radians(slot.rotation));
  const auto mix = [&u = u, &v = v](double of_u, double of_v, double offset) {
    return fmt::format("({:.9g}) * ({}) + ({:.9g}) * ({}) + ({:.9g})", of_u, u, of_v, v, offset);
  };
  script.line("#declare {}U = function {{ {} }}", name,
              mix(c * slot.scale.x, s * slot.scale.y, slot.offset.x));
  script.line("#declare {}V = function {{ {} }}", name,
              mix(-s * slot.scale.x, c * slot.scale.y, slot.offset.y));
  return fmt::format("{}({}, 1 - ({}), 0)", name,
                     wrapped(name + "U(x, y, z)", slot.wrap_u, slot.image->width),
                     wrapped(name + "V(x, y, z)", slot.wrap_v, slot.image->height));
}

}  // namespace

std::string declare_channels(Script& script, const TextureSlot& slot, ShapeKind kind) {
  if (slot.image == nullptr) return {};
  const std::string color = declare_lookup(script, slot, kind, true);
  std::string name = script.identifier("Map");
  for (const char* channel : kChannelNames) {
    script.line("#declare {0}_{1} = pigment {{ function {{ {2}.{1} }} }}", name, channel, color);
  }
  return name;
}

std::string declare_coverage(Script& script, const Material& material, ShapeKind kind) {
  if (material.alpha_mode == AlphaMode::opaque) return {};
  Material whole = material;
  whole.base_color.a = 1;
  if (!has_alpha(whole)) return {};
  std::string alpha = "1";
  const auto multiply = [&](const TextureSlot& slot, int channel) {
    if (slot.image == nullptr) return;
    const std::string color = declare_lookup(script, slot, kind, false);
    alpha += channel == 3 ? " * (1 - " + color + ".transmit)"
                          : " * " + color + "." + kChannelNames.at(channel);
  };
  multiply(material.base_color_texture, 3);
  multiply(material.opacity_texture, channel_of(material.opacity_texture, 0));
  if (material.alpha_mode == AlphaMode::mask) {
    alpha = fmt::format("select({} * {} - {}, 0, 1)", alpha, material.base_color.a,
                        material.alpha_cutoff);
  }
  std::string name = script.identifier("Coverage");
  script.line("#declare {} = pigment {{ function {{ max({}, 0) }} }}", name, alpha);
  return name;
}

std::string Pigment::text(ShapeKind kind) const {
  const auto clearness = [&](int weight, std::string_view covered) {
    return fmt::format("{0} * {1} * {2}, {0} * (1 - {2})", weight, filter, covered);
  };
  if (channels.empty() && coverage.empty()) {
    return fmt::format("pigment {{ rgbft <{}, {}> }}", fmt::join(rgb, ", "), clearness(1, alpha));
  }
  // The mean of four pigments, each with four times one component.
  std::string parts;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::string color = fmt::format("rgb 4 * {} * {}", rgb[i], "xyz"[i]);
    parts += channels.empty() ? fmt::format("\n      [1 {}]", color)
                              : fmt::format("\n      [1 {}_{} color_map {{ [0 rgb 0] [1 {}] }}]",
                                            channels, kChannelNames[i], color);
  }
  const std::string whole = fmt::format("rgbft <0, 0, 0, {}>", clearness(4, alpha));
  parts += coverage.empty()
               ? fmt::format("\n      [1 {}]", whole)
               : fmt::format("\n      [1 {} color_map {{ [0 rgbt <0, 0, 0, 4>] [1 {}] }}]",
                             coverage, whole);
  return fmt::format("pigment {{ {}average pigment_map {{{}\n    }} }}",
                     kind == ShapeKind::mesh ? "uv_mapping " : "", parts);
}

float mean_of(const TextureSlot& slot, int usual_channel) {
  if (slot.image == nullptr) return 1;
  const Array<std::uint8_t>& bytes = slot.image->rgba;
  std::uint64_t sum = 0;
  for (std::size_t i = channel_of(slot, usual_channel); i < bytes.size(); i += 4) sum += bytes[i];
  return static_cast<float>(static_cast<double>(sum) * 4 /
                            (255.0 * static_cast<double>(bytes.size())));
}

}  // namespace oriel::povray
