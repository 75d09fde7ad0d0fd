#include "examples/fountain/fountain.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr int kBodies = 2400;
constexpr int kLaunchesPerStep = 2;
constexpr btScalar kBasinRadius = 4.6F;
constexpr btScalar kPlinthRadius = 1.1F;
constexpr btScalar kJetHeight = 1.75F;

const btVector3 kUp(0, 0, 1);

/// Turned by `angle` about the fountain's axis, with its X pointing outward.
btTransform around(btScalar angle, btScalar radius, btScalar height) {
  return btTransform(btQuaternion(kUp, angle),
                     {radius * std::cos(angle), radius * std::sin(angle), height});
}

btScalar jet_angle(int jet) { return SIMD_2_PI * static_cast<btScalar>(jet) / Fountain::kJets; }

/// Its Z is the way that the jet points.
btTransform nozzle(int jet) {
  const btTransform lean(btQuaternion({0, 1, 0}, btRadians(16)));
  return around(jet_angle(jet), 0.55F, kJetHeight) * lean;
}

std::vector<Fixture> architecture() {
  const auto drum = [](btScalar radius, btScalar height) {
    return Solid{Form::cylinder, {radius, radius, height / 2}};
  };
  std::vector<Fixture> parts{
      {drum(kPlinthRadius, 0.3F), around(0, 0, 0.15F), "stone"},
      {drum(0.8F, 0.2F), around(0, 0, 0.4F), "stone"},
      {drum(0.36F, 0.9F), around(0, 0, 0.95F), "stone"},
      {drum(0.72F, 0.1F), around(0, 0, 1.45F), "brass"},
      {{Form::sphere, {0.36F, 0.36F, 0.36F}}, around(0, 0, 1.86F), "brass"},
  };
  for (int jet = 0; jet < Fountain::kJets; ++jet) {
    const btTransform below(btQuaternion::getIdentity(), {0, 0, -0.16F});
    parts.push_back({drum(0.09F, 0.26F), nozzle(jet) * below, "brass"});
  }
  constexpr int kBlocks = 48;
  for (int i = 0; i < kBlocks; ++i) {
    const btScalar angle = SIMD_2_PI * (static_cast<btScalar>(i) + 3) / kBlocks;
    const btScalar radius = kBasinRadius + 0.2F;
    if (i % (kBlocks / Fountain::kJets) == 0) {
      parts.push_back({{Form::box, {0.28F, 0.31F, 0.26F}}, around(angle, radius, 0.26F), "stone"});
      parts.push_back({{Form::sphere, {0.2F, 0.2F, 0.2F}}, around(angle, radius, 0.71F), "brass"});
    } else {
      parts.push_back({{Form::box, {0.2F, 0.295F, 0.17F}}, around(angle, radius, 0.17F), "stone"});
    }
  }
  return parts;
}

/// A stiff, damped spring. It acts on velocities, so no distance makes it unstable.
void pull(btRigidBody& rigid, const Grip& grip) {
  constexpr btScalar kRate = 12;      // a second
  constexpr btScalar kTopSpeed = 15;  // metres a second
  const btVector3 arm = rigid.getWorldTransform().getBasis() * grip.local;
  btVector3 velocity = kRate * (grip.target - rigid.getCenterOfMassPosition() - arm);
  if (velocity.length() > kTopSpeed) velocity *= kTopSpeed / velocity.length();
  rigid.activate();
  rigid.setLinearVelocity(velocity);
}

}  // namespace

Fountain::Fountain() : fixtures_(architecture()) {
  world_.setForceUpdateAllAabbs(false);
  world_.getSolverInfo().m_numIterations = 6;
  shapes_.push_back(std::make_unique<btStaticPlaneShape>(kUp, 0));
  add_rigid(*shapes_.back(), 0, btTransform::getIdentity());
  for (const Fixture& fixture : fixtures_) add_rigid(add_shape(fixture.solid), 0, fixture.pose);
  add_bodies();
  read_poses();
}

btCollisionShape& Fountain::add_shape(const Solid& solid) {
  const btVector3& half = solid.half;
  switch (solid.form) {
    case Form::sphere:
      return *shapes_.emplace_back(std::make_unique<btSphereShape>(half.x()));
    case Form::capsule:
      return *shapes_.emplace_back(
          std::make_unique<btCapsuleShapeZ>(half.x(), 2 * (half.z() - half.x())));
    case Form::cylinder:
      return *shapes_.emplace_back(std::make_unique<btCylinderShapeZ>(half));
    case Form::box:
      break;
  }
  return *shapes_.emplace_back(std::make_unique<btBoxShape>(half));
}

btRigidBody& Fountain::add_rigid(btCollisionShape& shape, btScalar mass, const btTransform& pose) {
  btVector3 inertia(0, 0, 0);
  if (mass > 0) shape.calculateLocalInertia(mass, inertia);
  btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape, inertia);
  info.m_startWorldTransform = pose;
  info.m_friction = 0.9F;
  info.m_restitution = 0.3F;
  // Stands in for rolling friction, so that each jet's bodies stay near where they land.
  info.m_angularDamping = 0.95F;
  btRigidBody& rigid = rigids_.emplace_back(info);
  world_.addRigidBody(&rigid);
  return rigid;
}

/// They start on a sunflower's spiral, each in the sector of its jet.
void Fountain::add_bodies() {
  batches_ = {{{Form::sphere, {0.065F, 0.065F, 0.065F}}, "glaze"},
              {{Form::box, {0.052F, 0.052F, 0.052F}}, "paint"},
              {{Form::capsule, {0.04F, 0.04F, 0.085F}}, "glaze"},
              {{Form::cylinder, {0.065F, 0.065F, 0.03F}}, "paint"},
              {{Form::sphere, {0.05F, 0.05F, 0.05F}}, "metal"}};
  std::vector<btCollisionShape*> shapes;
  for (const Batch& batch : batches_) shapes.push_back(&add_shape(batch.solid));

  std::array<std::vector<Body>, kJets> of_jet;
  for (int i = 0; i < kBodies; ++i) {
    const btScalar golden_angle = 2.3999632F;
    const btScalar angle = std::fmod(golden_angle * static_cast<btScalar>(i), SIMD_2_PI);
    const btScalar radius =
        std::sqrt(std::lerp(btPow(kPlinthRadius + 0.2F, 2), btPow(kBasinRadius - 0.2F, 2),
                            static_cast<btScalar>(i) / kBodies));
    const auto jet = static_cast<int>(std::lround(angle / jet_angle(1))) % kJets;
    const std::size_t kind = random_() % batches_.size();
    Batch& batch = batches_[kind];
    btRigidBody& rigid = add_rigid(*shapes[kind], 1, around(angle, radius, batch.solid.half.z()));
    of_jet[jet].push_back({&rigid, &batch, batch.jet.size()});
    batch.jet.push_back(jet);
    batch.rigids.push_back(&rigid);
  }
  for (Batch& batch : batches_) {
    batch.xyz.resize(batch.jet.size());
    batch.xyzw.resize(batch.jet.size());
    batch.recycled.resize(batch.jet.size());
  }

  // The order of launching: the jets take turns.
  for (std::vector<Body>& bodies : of_jet) std::ranges::shuffle(bodies, random_);
  for (std::size_t turn = 0; bodies_.size() < kBodies; ++turn) {
    for (const std::vector<Body>& bodies : of_jet) {
      if (turn < bodies.size()) bodies_.push_back(bodies[turn]);
    }
  }
}

void Fountain::launch(const Body& body, btScalar pressure) {
  const btTransform pose = nozzle(body.batch->jet[body.row]);
  // The jets swell and sway together, which spreads the bodies over the basin.
  const double time = static_cast<double>(next_body_) / kLaunchesPerStep * kTimeStep;
  const btVector3 velocity(uniform(-0.08F, 0.08F),
                           static_cast<btScalar>(0.6 * std::sin(1.3 * time)),
                           static_cast<btScalar>(5.8 + 1.5 * std::cos(0.55 * time)));
  body.rigid->setCenterOfMassTransform(pose *
                                       btTransform(btQuaternion::getIdentity(), {0, 0, 0.06F}));
  body.rigid->setLinearVelocity(pose.getBasis() * (pressure * velocity));
  body.rigid->setAngularVelocity({uniform(-12, 12), uniform(-12, 12), uniform(-12, 12)});
  body.rigid->activate();
  body.batch->recycled[body.row] = 1;
}

void Fountain::set_gravity(btScalar gravity) {
  if (world_.getGravity() == -gravity * kUp) return;
  // Bullet gives new gravity only to bodies that are awake.
  for (const Body& body : bodies_) body.rigid->activate();
  world_.setGravity(-gravity * kUp);
}

void Fountain::step(const Conditions& conditions) {
  set_gravity(conditions.gravity);
  const std::optional<Grip>& grip = conditions.grip;
  btRigidBody* held = grip ? batches_.at(grip->body.batch).rigids.at(grip->body.row) : nullptr;
  for (int i = 0; i < kLaunchesPerStep && conditions.jets; ++i) {
    const Body& body = bodies_[next_body_++ % bodies_.size()];
    if (body.rigid != held) launch(body, conditions.pressure);
  }
  if (grip) pull(*held, *grip);
  world_.stepSimulation(kTimeStep, 0);
  read_poses();
}

void Fountain::stir() {
  for (const Body& body : bodies_) {
    const btVector3 along = kUp.cross(body.rigid->getCenterOfMassPosition());
    body.rigid->activate();
    body.rigid->applyCentralImpulse(uniform(2, 5) * kUp + 0.25F * along);
  }
}

void Fountain::forget_recycled() {
  for (Batch& batch : batches_) std::ranges::fill(batch.recycled, 0);
}

double Fountain::kinetic_energy() const {
  double energy = 0;
  for (const Body& body : bodies_) {
    energy += body.rigid->getMass() * body.rigid->getLinearVelocity().length2() / 2;
  }
  return energy;
}

Impacts Fountain::impacts() const {
  // Several times a body's weight, which leaves out the thousands that only lie there.
  constexpr btScalar kLeastNewtons = 60;
  Impacts impacts;
  for (int i = 0; i < dispatcher_.getNumManifolds(); ++i) {
    const btPersistentManifold& pair = *dispatcher_.getManifoldByIndexInternal(i);
    // A pair that sleeps keeps its last impulses.
    if (!pair.getBody0()->isActive() && !pair.getBody1()->isActive()) continue;
    for (int k = 0; k < pair.getNumContacts(); ++k) {
      const btManifoldPoint& contact = pair.getContactPoint(k);
      const auto newtons = static_cast<btScalar>(contact.getAppliedImpulse() / kTimeStep);
      if (newtons < kLeastNewtons) continue;
      const btVector3& at = contact.getPositionWorldOnB();
      // Of the two opposite forces, the one on the upper body.
      const btVector3& normal = contact.m_normalWorldOnB;
      const btVector3 force = std::copysign(newtons, normal.z()) * normal;
      impacts.xyz.push_back({at.x(), at.y(), at.z()});
      impacts.forces.push_back({force.x(), force.y(), force.z()});
    }
  }
  return impacts;
}

void Fountain::read_poses() {
  for (const Body& body : bodies_) {
    const btVector3& at = body.rigid->getCenterOfMassPosition();
    const btQuaternion turn = body.rigid->getOrientation();
    body.batch->xyz[body.row] = {at.x(), at.y(), at.z()};
    body.batch->xyzw[body.row] = {turn.x(), turn.y(), turn.z(), turn.w()};
  }
}

btScalar Fountain::uniform(btScalar low, btScalar high) {
  return std::uniform_real_distribution(low, high)(random_);
}

}  // namespace demo
