#include <algorithm>
#include <string>
#include <vector>

#include "client_py/bindings.hpp"
#include "client_py/keywords.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

// Every binding keeps the GIL, which is cheapest for the calls that never wait. Waits give it up
// here. No guard object takes it back, because that ends a daemon thread at interpreter exit, by
// an unwinding that a destructor would turn into an abort.
void wait_without_gil(const std::function<void()>& slice) {
  std::exception_ptr failure;
  PyThreadState* state = PyEval_SaveThread();
  try {
    slice();
  } catch (...) {
    failure = std::current_exception();
  }
  PyEval_RestoreThread(state);
  if (failure) std::rethrow_exception(failure);
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

void bind_error(py::module_& module) {
  static PyObject* const type = PyErr_NewExceptionWithDoc(
      "oriel.Error",
      "Any failure. `code` is a stable name such as \"unknown_name\", `path` names the field at\n"
      "fault or is empty, and `reason` says what is wrong.",
      nullptr, nullptr);
  module.attr("Error") = py::handle(type);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      const py::object raised = py::handle(type)(lenient_text(error.what()));
      raised.attr("code") = to_string(error.code());
      raised.attr("path") = lenient_text(error.path());
      raised.attr("reason") = lenient_text(error.reason());
      PyErr_SetObject(type, raised.ptr());
    }
  });
}

struct OpenItem {
  std::weak_ptr<void> item;
  void (*close)(void*);
};

// The GIL guards the list.
std::vector<OpenItem>& open_items() {
  static std::vector<OpenItem> items;
  return items;
}

void close_all() {
  std::vector<OpenItem> items = std::exchange(open_items(), {});
  std::ranges::reverse(items);
  for (const OpenItem& each : items) {
    try {
      if (const std::shared_ptr<void> item = each.item.lock()) each.close(item.get());
    } catch (const Error& error) {
      PySys_FormatStderr("oriel: %s\n", error.what());
    }
  }
}

ClientPtr remember(Client opened) {
  auto client = std::make_shared<Client>(std::move(opened));
  close_at_exit(client, [](void* item) { static_cast<Client*>(item)->close(); });
  return client;
}

py::dict to_dict(const SceneStatus& scene) {
  py::list producers;
  for (const ProducerStatus& producer : scene.producers) {
    producers.append(py::dict("name"_a = producer.name, "step"_a = producer.step,
                              "connected"_a = producer.connected));
  }
  return py::dict(
      "name"_a = scene.name, "step"_a = scene.step, "time"_a = scene.time,
      "episode"_a = scene.episode, "nodes"_a = scene.nodes, "instances"_a = scene.instances,
      "resource_bytes"_a = scene.resource_bytes, "views"_a = scene.views, "producers"_a = producers,
      "memory_bytes"_a = scene.memory_bytes,
      "temporary"_a = scene.temporary ? py::object(py::float_(*scene.temporary)) : py::none());
}

py::dict to_dict(const GlassStatus& g) {
  return py::dict("active"_a = g.active, "backend"_a = g.backend, "triangles"_a = g.triangles,
                  "volumes"_a = g.volumes, "tree_nodes"_a = g.tree_nodes, "rebuilds"_a = g.rebuilds,
                  "refits"_a = g.refits, "samples"_a = g.samples, "pixels"_a = g.pixels,
                  "converged_pixels"_a = g.converged_pixels, "fewest_samples"_a = g.fewest_samples,
                  "most_samples"_a = g.most_samples, "paths"_a = g.paths);
}

py::dict status_of(const Client& client) {
  const Status s = client.status();
  py::list passes;
  for (const PassStatus& pass : s.passes) {
    passes.append(py::dict("name"_a = pass.name, "milliseconds"_a = pass.milliseconds));
  }
  py::list scenes;
  for (const SceneStatus& scene : s.scenes) scenes.append(to_dict(scene));
  py::dict limits;
  for (const auto& [name, value] : s.limits) limits[name.c_str()] = value;
  return py::dict("version"_a = s.version, "device"_a = s.device, "software"_a = s.software,
                  "uptime_seconds"_a = s.uptime_seconds, "connections"_a = s.connections,
                  "views"_a = s.views, "steps_applied"_a = s.steps_applied,
                  "steps_merged"_a = s.steps_merged, "steps_refused"_a = s.steps_refused,
                  "captures"_a = s.captures, "frames_sent"_a = s.frames_sent,
                  "frames_dropped"_a = s.frames_dropped, "frames_shared"_a = s.frames_shared,
                  "bytes_received"_a = s.bytes_received, "bytes_sent"_a = s.bytes_sent,
                  "bytes_shared"_a = s.bytes_shared, "memory_bytes"_a = s.memory_bytes,
                  "device_memory_bytes"_a = s.device_memory_bytes, "passes"_a = passes,
                  "glass"_a = to_dict(s.glass),
                  "source"_a = s.source.empty() ? py::object(py::none()) : py::str(s.source),
                  "caught_up"_a = s.caught_up, "replicas"_a = s.replicas, "limits"_a = limits,
                  "scenes"_a = scenes);
}

py::dict statistics_of(const Client& client) {
  const Statistics s = client.statistics();
  return py::dict("connected"_a = s.connected, "reconnects"_a = s.reconnects,
                  "steps_committed"_a = s.steps_committed, "steps_merged"_a = s.steps_merged,
                  "steps_pending"_a = s.steps_pending, "bytes_sent"_a = s.bytes_sent,
                  "bytes_received"_a = s.bytes_received, "seconds_waited"_a = s.seconds_waited);
}

py::dict names_of(const Client& client, py::handle ids) {
  const Numbers flat(as_array(ids, "ids").attr("ravel")(), "ids");
  py::dict names;
  for (const auto& [id, instance] : client.names(flat.list())) {
    names[py::int_(id)] = py::make_tuple(instance.node, instance.index);
  }
  return names;
}

void bind_scene(SceneClass& scene) {
  scene
      .def(py::init([](const py::args&, const py::kwargs&) -> ClientPtr {
        throw py::type_error("open one with oriel.connect(), oriel.local() or oriel.record(path)");
      }))
      .def(
          "commit",
          [](const Client& self, py::handle time, py::handle cut) {
            return self.commit(
                {.time = to_optional_number(time, "time"), .cut = to_flag(cut, "cut")});
          },
          "time"_a = py::none(), "cut"_a = false,
          "End the step, and return its number. `time` is in seconds, by default the last one;\n"
          "`cut` starts a new episode. It waits only if the scene is lossless or recorded, and "
          "its\n"
          "queue full. "
          "If the daemon refused an earlier step, this raises that error and keeps the edits.")
      .def("flush", &Client::flush,
           "Return once the daemon has applied all that was committed, and a recording has it on "
           "disk.")
      .def(
          "names", names_of, "ids"_a,
          "Map each distinct id of an array, such as `frame.id`, to its node's name and its index\n"
          "there. Ids that nothing has now, such as 0, are left out.")
      .def("status", status_of, "The daemon's diagnostics, as `oriel status` shows them.")
      .def("statistics", statistics_of, "Counts of this client's steps, bytes and reconnections.")
      .def_property_readonly("address", &Client::address,
                             "For another client of this scene. It holds this client's token.")
      .def_property_readonly("view_address", &Client::view_address,
                             "For another client of this scene that may only look.")
      .def(
          "invite",
          [](const Client& self, py::handle edit) { return self.invite(to_flag(edit, "edit")); },
          py::kw_only(), "edit"_a = false,
          "A token for someone who is to look at this scene only or, with `edit`, to change and\n"
          "steer it too.")
      .def_property_readonly("device", &Client::device, "What the daemon renders on.")
      .def_property_readonly("software", &Client::software, "Whether that is the CPU.")
      .def("close", &Client::close,
           "Wait while committed steps are still moving, then disconnect and stop a private "
           "daemon.\n"
           "What was not sent is reported on stderr or, if the scene is lossless, raised.")
      .def("delete_scene", &Client::delete_scene,
           "Remove the scene from the daemon, and close. It is refused while another producer is\n"
           "connected.")
      .def("__enter__", [](const py::object& self) { return self; })
      .def("__exit__", [](const Client& self, const py::args&) { self.close(); });
}

LocalOptions local_options(py::handle device, py::handle executable, py::handle timeout) {
  return {.device = py::isinstance<py::int_>(device) ? std::string(py::str(device))
                                                     : to_text(device, "device"),
          .executable = executable.is_none() ? "" : to_path(executable),
          .timeout = to_number(timeout, "timeout"),
          .wait_hook = wait_without_gil};
}

void bind_files(py::module_& module) {
  module.def(
      "record",
      [](py::handle path, py::handle overwrite, py::handle timeout) {
        return remember(record(to_path(path), {.overwrite = to_flag(overwrite, "overwrite"),
                                               .timeout = to_number(timeout, "timeout"),
                                               .wait_hook = wait_without_gil}));
      },
      "path"_a, py::kw_only(), "overwrite"_a = false, "timeout"_a = RecordOptions{}.timeout,
      "A scene whose steps go straight to a file, with no daemon and so no pictures.\n\n"
      "A file that is there already is an error, unless it may `overwrite` it.");
  module.def(
      "open",
      [](py::handle path, py::handle device, py::handle executable, py::handle timeout) {
        return oriel::open(to_path(path), local_options(device, executable, timeout));
      },
      "path"_a, py::kw_only(), "device"_a = LocalOptions{}.device, "executable"_a = py::none(),
      "timeout"_a = LocalOptions{}.timeout,
      "Open a recording, at its first step. The other arguments are as for `local`.");
}

void bind_connect(py::module_& module) {
  module.def(
      "connect",
      [](py::handle address, py::handle scene, py::handle producer, py::handle lossless,
         py::handle timeout, py::handle temporary) {
        ConnectOptions options{.lossless = to_flag(lossless, "lossless"),
                               .timeout = to_number(timeout, "timeout"),
                               .wait_hook = wait_without_gil};
        if (!address.is_none()) options.address = to_text(address, "address");
        if (!scene.is_none()) options.scene = to_text(scene, "scene");
        if (!producer.is_none()) options.producer = to_text(producer, "producer");
        constexpr double kUsualSeconds = 60;
        if (temporary.ptr() != Py_False) {
          options.temporary = temporary.ptr() == Py_True
                                  ? kUsualSeconds
                                  : to_optional_number(temporary, "temporary");
        }
        return remember(connect(options));
      },
      "address"_a = py::none(), "scene"_a = py::none(), "producer"_a = ConnectOptions{}.producer,
      "lossless"_a = false, "timeout"_a = ConnectOptions{}.timeout, py::kw_only(),
      "temporary"_a = false,
      "Connect to a scene of a running daemon: at `address`, or ORIEL_ADDRESS, or else your "
      "own.\n\n"
      "The first edit replaces what an earlier `producer` of that name left; `oriel.GUEST` edits\n"
      "beside the producers instead. With `lossless`, no step is merged into a later one. "
      "`timeout`\n"
      "is the seconds that a call waits while no bytes move. A new scene that is `temporary` is\n"
      "deleted once nobody has been connected for so many seconds, or for 60 if it is True.");
  module.def(
      "local",
      [](py::handle lossless, py::handle device, py::handle executable, py::handle timeout) {
        LocalOptions options = local_options(device, executable, timeout);
        options.lossless = to_flag(lossless, "lossless");
        return remember(local(options));
      },
      "lossless"_a = false, py::kw_only(), "device"_a = LocalOptions{}.device,
      "executable"_a = py::none(), "timeout"_a = LocalOptions{}.timeout,
      "Start a private daemon, which ends with the scene or with this process.\n\n"
      "`device` is \"auto\", \"gpu\", \"cpu\", an index or a UUID. `executable` is the `oriel`\n"
      "command: by default ORIEL_EXECUTABLE, or this build's, or the one on PATH.");
  module.attr("GUEST") = kGuest;
  py::module_::import("atexit").attr("register")(py::cpp_function(close_all));
}

}  // namespace

void close_at_exit(std::weak_ptr<void> item, void (*close)(void*)) {
  std::erase_if(open_items(), [](const OpenItem& other) { return other.item.expired(); });
  open_items().push_back({std::move(item), close});
  call_at_end_of_worker(close_all);
}

PYBIND11_MODULE(_oriel, module) {
  // The stubs hold the signatures: these would call every argument a `handle`.
  py::options options;
  options.disable_function_signatures();

  module.attr("__version__") = ORIEL_VERSION;
  bind_error(module);
  SceneClass scene(module, "Scene",
                   "A connection to one scene, from `connect` or `local`. Edits are checked at "
                   "once and\ntake effect at `commit`.");
  bind_shapes(module);
  bind_visuals(module);
  bind_annotations(module);
  bind_cameras(module);
  bind_content(module, scene);
  bind_materials(module);
  bind_models(module, scene);
  bind_frames(module);
  bind_pictures(module, scene);
  bind_video(module, scene, wait_without_gil);
  bind_color(module);
  bind_weather(module, scene);
  bind_steering(module, scene);
  py::class_<Invitation>(module, "Invitation", "The way into one scene, from `Scene.invite`.")
      .def_readonly("token", &Invitation::token, "For a Bearer header.")
      .def_readonly("address", &Invitation::address, "For `connect`.")
      .def_readonly("url", &Invitation::url, "For a browser.");
  bind_scene(scene);
  bind_connect(module);
  bind_recording(module);
  bind_files(module);
  explain_wrong_keywords(module);
}

}  // namespace oriel::python
