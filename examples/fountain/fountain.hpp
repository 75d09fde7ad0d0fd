#pragma once

#include <btBulletDynamicsCommon.h>

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <vector>

namespace demo {

enum class Form : std::uint8_t { sphere, box, capsule, cylinder };

/// A shape that is centred and, if round, lies along Z.
struct Solid {
  Form form = Form::box;
  /// Half its bounding box, in metres.
  btVector3 half;
};

/// A part of the fountain that never moves.
struct Fixture {
  Solid solid;
  btTransform pose;
  const char* material = "";
};

/// What moves: bodies of one shape and material, with a row of each array for every body.
struct Batch {
  Solid solid;
  const char* material = "";
  std::vector<int> jet;
  std::vector<std::array<float, 3>> xyz;
  std::vector<std::array<float, 4>> xyzw;
  /// Not 0 for the bodies that have been moved back to their jet since `forget_recycled`.
  std::vector<std::uint8_t> recycled;
  std::vector<btRigidBody*> rigids;
};

/// A row of one of the batches.
struct BodyIndex {
  std::size_t batch = 0;
  std::size_t row = 0;
};

/// A body's point `local` is pulled toward `target`.
struct Grip {
  BodyIndex body;
  btVector3 local;
  btVector3 target;
};

/// What may change from step to step.
struct Conditions {
  btScalar gravity = 9.81F;
  bool jets = true;
  /// Multiplies the jets' speed.
  btScalar pressure = 1;
  std::optional<Grip> grip;
};

/// Contacts that push hard: where, and with how many newtons.
struct Impacts {
  std::vector<std::array<float, 3>> xyz;
  std::vector<std::array<float, 3>> forces;
};

/// Jets that throw bodies into a round basin, and take the oldest ones back. Plain Bullet: nothing
/// here knows about Oriel.
class Fountain {
 public:
  static constexpr int kJets = 8;
  static constexpr double kTimeStep = 1.0 / 60;

  Fountain();

  void step(const Conditions& conditions);
  /// Throws every body up and around the basin.
  void stir();
  void forget_recycled();

  /// In joules, of the bodies' straight motion.
  double kinetic_energy() const;
  Impacts impacts() const;

  const std::vector<Fixture>& fixtures() const { return fixtures_; }
  const std::vector<Batch>& batches() const { return batches_; }

 private:
  struct Body {
    btRigidBody* rigid = nullptr;
    Batch* batch = nullptr;
    std::size_t row = 0;
  };

  btRigidBody& add_rigid(btCollisionShape& shape, btScalar mass, const btTransform& pose);
  btCollisionShape& add_shape(const Solid& solid);
  void add_bodies();
  void launch(const Body& body, btScalar pressure);
  void set_gravity(btScalar gravity);
  void read_poses();
  btScalar uniform(btScalar low, btScalar high);

  std::vector<Fixture> fixtures_;
  std::vector<Batch> batches_;
  std::vector<Body> bodies_;
  std::size_t next_body_ = 0;
  std::mt19937 random_{1};

  // The world points at all of these, so it comes last and is destroyed first.
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::deque<btRigidBody> rigids_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace demo
