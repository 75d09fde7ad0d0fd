// Any sequence of edits gives the same scene, however it travels. RC_PARAMS chooses other cases.

#include <fcntl.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "protocol/file_descriptor.hpp"
#include "protocol/recording/reader.hpp"
#include "protocol/recording/writer.hpp"
#include "tests/protocol/random_edits.hpp"
#include "tests/protocol/support.hpp"
#include "tests/server/temporary_directory.hpp"

using namespace oriel;
using namespace oriel::test;

namespace {

int below(int end) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, end)); }
bool one_in(int n) { return below(n) == n - 1; }

bool succeeds(const std::function<void()>& work) { return refused(work) == "no error"; }

/// A scene that follows another by transitions.
struct Follower {
  TransitionEncoder encoder;
  TransitionDecoder decoder;
  Scene scene;

  void check(const Snapshot& source) {
    const Snapshot& copy = decoder.decode(encoder.encode(source));
    RC_ASSERT(describe(copy) == describe(source));
    scene.adopt(copy.version);
    copy.version->nodes.for_each(
        [&](Slot, const SceneNode& node) { RC_ASSERT(scene.find_node(node.name) == &node); });
  }
};

/// A client. Only the names of nodes are shared between producers, so each has its own.
struct Author {
  std::string name;
  RandomEdits random{below, name};
  Mirror mirror;
  /// Scenes hand out writers alike, so one serves in all.
  Writer writer;
};

/// One run of some producers and a guest, in three daemons.
class EditHistory {
 public:
  explicit EditHistory(std::initializer_list<const char*> producers) {
    for (const char* name : producers) authors_.push_back({name});
    for (Scene* scene : {&direct_, &each_, &merged_}) {
      for (Author& author : authors_) {
        author.writer = scene->join(author.name);
        scene->apply(author.writer, snapshot(*author.mirror.version()));
      }
      guest_ = scene->join("");
    }
  }

  void produce() {
    Author& author = authors_[below(static_cast<int>(authors_.size()))];
    if (&author != last_author_) send_merged();
    last_author_ = &author;
    const Step step = accepted_step(author);
    deliver(direct_, author.writer, step);
    note_version();

    const Delta delta = author.mirror.commit(step.time, step.cut);
    deliver(each_, author.writer, delta.step());
    RC_ASSERT(describe(*each_.version()) == describe(*direct_.version()));
    RC_ASSERT(each_.version()->episode == direct_.version()->episode);
    if (unsent_) {
      unsent_->merge(delta);
    } else {
      unsent_ = delta;
    }
    if (one_in(5)) send_merged();
  }

  /// A guest has no mirror. It tries others' nodes too, and sets fields that their owners set.
  void visit() {
    send_merged();
    const RandomEdits random{below, one_in(4) ? authors_[0].name : "guest"};
    Edit edit = random.edit(direct_);
    if (auto* add = std::get_if<AddNode>(&edit)) add->name = "guest" + random.name();
    // Any other field might rule out an owner's next edit, which its mirror cannot know.
    if (auto* set = std::get_if<SetMaterial>(&edit)) set->patch = {{"roughness", below(3) / 2.0}};
    if (auto* set = std::get_if<SetLight>(&edit)) set->patch = {{"intensity", below(3)}};
    const auto try_in = [&](Scene& scene) {
      return refused([&] { deliver(scene, guest_, {.edits = {edit}}); });
    };
    const std::string outcome = try_in(direct_);
    RC_ASSERT(try_in(each_) == outcome);
    RC_ASSERT(try_in(merged_) == outcome);
    if (outcome == "no error") note_version();
  }

  void finish() {
    send_merged();
    Follower().check(history_.back());
    check_recording();
    // A snapshot replaces what its producer owns with the same.
    for (const Author& author : authors_) {
      Scene restored;
      restored.adopt(direct_.version());
      deliver(restored, restored.join(author.name), snapshot(*direct_.version(), author.name));
      RC_ASSERT(describe_content(*restored.version()) == describe_content(*direct_.version()));
    }
  }

  /// Of a run with one producer and no guest.
  void check_restart() {
    Fixture restarted;
    deliver(restarted.scene, restarted.main, snapshot(*authors_[0].mirror.version()));
    RC_ASSERT(describe(*restarted.scene.version()) == describe(*direct_.version()));
  }

 private:
  Step accepted_step(Author& author) {
    Step step{.cut = one_in(6)};
    if (one_in(2)) step.time = below(5);
    for (int edits = below(10); edits > 0; --edits) {
      step.edits.push_back(author.random.edit(author.mirror));
      if (succeeds([&] { author.mirror.edit(step.edits.back()); })) continue;
      // The daemon refuses it too, and must then undo the edits before it.
      RC_ASSERT(!succeeds([&] { deliver(direct_, author.writer, step); }));
      step.edits.pop_back();
    }
    return step;
  }

  void send_merged() {
    if (!unsent_) return;
    deliver(merged_, last_author_->writer, std::exchange(unsent_, {})->step());
    RC_ASSERT(describe(*merged_.version()) == describe(*direct_.version()));
  }

  void note_version() {
    history_.push_back(history_.empty() ? Snapshot() : history_.back());
    history_.back().advance(direct_.version());
    close_behind_.check(history_.back());
    if (one_in(5)) far_behind_.check(history_.back());
  }

  void check_recording() const {
    if (!one_in(4)) return;
    const TemporaryDirectory folder;
    const std::filesystem::path path = folder.path() / "run.oriel";
    const FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT, 0600));
    RecordingWriter writer(file.get());
    for (const Snapshot& step : history_) writer.add(step);
    writer.finish();
    RecordingReader reader(path);
    for (const int index :
         {below(static_cast<int>(history_.size())), 0, static_cast<int>(history_.size()) - 1}) {
      RC_ASSERT(reader.seek_index(index));
      RC_ASSERT(describe(reader.snapshot()) == describe(history_[index]));
    }
  }

  std::vector<Author> authors_;
  Writer guest_;
  Scene direct_;
  Scene each_;
  Scene merged_;
  const Author* last_author_ = nullptr;
  std::optional<Delta> unsent_;
  std::vector<Snapshot> history_;
  Follower close_behind_;
  Follower far_behind_;
};

/// A simulation's step, in which any pose and any vertex may have diverged.
UpdateNode wild_update(std::uint32_t count) {
  const auto numbers = [](std::size_t size) {
    std::vector<float> all(one_in(2) ? size : 0, static_cast<float>(1 + below(3)));
    if (!all.empty() && one_in(2)) all[below(static_cast<int>(size))] = kNan;
    return Array(std::move(all));
  };
  UpdateNode update{.name = "a",
                    .instances = {.xyz = numbers(std::size_t{3} * count),
                                  .xyzw = numbers(std::size_t{4} * count)},
                    .vertices = numbers(9)};
  if (one_in(4)) update.count = count;
  return update;
}

void check_property(const std::function<void()>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=100", 0);
  CHECK(rc::check([&] { property(); }));
}

}  // namespace

TEST_CASE(
    "edits give the same scene directly, step by step, merged, through a snapshot, by transitions "
    "and from a recording") {
  check_property([] {
    EditHistory history({"main"});
    for (int steps = 1 + below(20); steps > 0; --steps) history.produce();
    history.finish();
    history.check_restart();
  });
}

TEST_CASE("so do the edits of several producers and a guest") {
  check_property([] {
    EditHistory history({"main", "other"});
    for (int steps = 1 + below(20); steps > 0; --steps) {
      history.produce();
      for (int visits = one_in(2) ? 3 : 0; visits > 0; --visits) history.visit();
    }
    history.finish();
  });
}

TEST_CASE("poses that diverge give the same scene step by step, merged and through a snapshot") {
  check_property([] {
    Mirror mirror;
    mirror.edit(AddNode{.name = "a", .geometry = {ShapeKind::mesh, {}, triangle()}, .count = 3});
    Delta unsent = mirror.commit();
    Fixture each;
    Fixture merged;
    Fixture restored;
    deliver(each.scene, each.main, unsent.step());
    deliver(merged.scene, merged.main, unsent.step());
    for (int step = 0, steps = 1 + below(6); step < steps; ++step) {
      mirror.edit(wild_update(3));
      const Delta delta = mirror.commit();
      deliver(each.scene, each.main, delta.step());
      step == 0 ? void(unsent = delta) : unsent.merge(delta);
    }
    deliver(merged.scene, merged.main, unsent.step());
    deliver(restored.scene, restored.main, snapshot(*mirror.version()));
    RC_ASSERT(describe(*merged.scene.version()) == describe(*each.scene.version()));
    RC_ASSERT(describe(*restored.scene.version()) == describe(*each.scene.version()));
    // A mirror's flags also say why.
    const auto flagged = [](const SceneNode* node) {
      std::vector<bool> flags(node->diverged.begin(), node->diverged.end());
      return flags;
    };
    RC_ASSERT(flagged(each.scene.find_node("a")) == flagged(mirror.find_node("a")));
  });
}
