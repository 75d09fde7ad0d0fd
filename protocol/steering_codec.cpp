#include "protocol/steering_codec.hpp"

#include <bit>

namespace oriel {
namespace {

static_assert(int(wire::ControlKind::MAX) == int(ControlKind::step));
static_assert(sizeof(wire::Sample) == sizeof(Sample));

Maybe<wire::Vec3d> wire_point(const Point& point) { return {std::bit_cast<wire::Vec3d>(point)}; }

Point point_of(const wire::Vec3d* m) {
  return m != nullptr ? Point{m->x(), m->y(), m->z()} : Point{};
}

Sample sample_of(const wire::Sample* m) {
  Sample sample;
  // The verifier does not check that a vector's elements are aligned.
  std::memcpy(static_cast<void*>(&sample), reinterpret_cast<const std::byte*>(m), sizeof sample);
  return sample;
}

template <class T>
T validated(T message) {
  validate(message);
  return message;
}

}  // namespace

flatbuffers::Offset<wire::Panel> write(WireWriter& w, const Panel& m) {
  const auto controls = w.tables(m.controls, [&](const Control& c) {
    return wire::CreateControl(w, w.text(c.name), static_cast<wire::ControlKind>(c.kind), c.value,
                               c.min, c.max, c.step);
  });
  return wire::CreatePanel(w, controls, m.steerable);
}

flatbuffers::Offset<wire::Samples> write(WireWriter& w, const Samples& m) {
  return wire::CreateSamples(w, w.tables(m.series, [&](const Series& s) {
    const auto* samples = reinterpret_cast<const wire::Sample*>(s.samples.data());
    return wire::CreateSeries(w, w.text(s.name), s.first,
                              w.CreateVectorOfStructs(samples, s.samples.size()));
  }));
}

flatbuffers::Offset<wire::ControlInput> write(WireWriter& w, const ControlInput& m) {
  return wire::CreateControlInput(w, w.text(m.producer), w.text(m.name), m.value);
}

flatbuffers::Offset<wire::Pick> write(WireWriter& w, const Pick& m) {
  return wire::CreatePick(w, m.id, w.text(m.node), m.index, wire_point(m.point),
                          wire_point(m.normal));
}

flatbuffers::Offset<wire::Drag> write(WireWriter& w, const Drag& m) {
  return wire::CreateDrag(w, m.id, w.text(m.node), m.index, wire_point(m.local),
                          wire_point(m.point), wire_point(m.target));
}

flatbuffers::Offset<wire::Demand> write(WireWriter& w, const Demand& m) {
  return wire::CreateDemand(w, m.wanted);
}

flatbuffers::Offset<wire::Locate> write(WireWriter& w, const Locate& m) {
  return wire::CreateLocate(w, m.id, m.world, wire_point(m.point));
}

flatbuffers::Offset<wire::Location> write(WireWriter& w, const Location& m) {
  return wire::CreateLocation(w, w.text(m.node), m.index, wire_point(m.position),
                              wire_point(m.local), wire_point(m.low), wire_point(m.high));
}

Panel read(WireReader& r, const wire::Panel& m) {
  const auto read_control = [&](const wire::Control* c) {
    return Control{.name = r.text(c->name()),
                   .kind = static_cast<ControlKind>(c->kind()),
                   .value = c->value(),
                   .min = c->min(),
                   .max = c->max(),
                   .step = c->step()};
  };
  return validated(Panel{r.each(m.controls(), read_control), m.steerable()});
}

Samples read(WireReader& r, const wire::Samples& m) {
  return validated(Samples{r.each(m.series(), [&](const wire::Series* s) {
    return Series{r.text(s->name()), s->first(), r.each(s->samples(), sample_of)};
  })});
}

ControlInput read(WireReader& r, const wire::ControlInput& m) {
  return {r.text(m.producer()), r.text(m.name()), m.value()};
}

Pick read(WireReader& r, const wire::Pick& m) {
  return validated(
      Pick{m.id(), r.text(m.node()), m.index(), point_of(m.point()), point_of(m.normal())});
}

Drag read(WireReader& r, const wire::Drag& m) {
  return validated(Drag{m.id(), r.text(m.node()), m.index(), point_of(m.local()),
                        point_of(m.point()), point_of(m.target())});
}

Demand read(WireReader& /*r*/, const wire::Demand& m) { return {m.wanted()}; }

Locate read(WireReader& /*r*/, const wire::Locate& m) {
  return {m.id(), m.world(), point_of(m.point())};
}

Location read(WireReader& r, const wire::Location& m) {
  return {r.text(m.node()),    m.index(),         point_of(m.position()),
          point_of(m.local()), point_of(m.low()), point_of(m.high())};
}

}  // namespace oriel
