#pragma once

#include <btBulletDynamicsCommon.h>

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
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
  /// Not 0 for the bodies that the last step moved back to their jet.
  std::vector<std::uint8_t> recycled;
};

/// Jets that throw bodies into a round basin, and take the oldest ones back. Plain Bullet: nothing
/// here knows about Oriel.
class Fountain {
 public:
  static constexpr int kJets = 8;
  static constexpr double kTimeStep = 1.0 / 60;

  Fountain();

  void step();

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
  void launch(const Body& body);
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
