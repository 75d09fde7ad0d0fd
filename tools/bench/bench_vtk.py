"""VTK through EGL: one instanced vtkGlyph3DMapper for each shape, shadow-map passes.

Variants: "pbr" and "phong" with shadows, "pbr_noshadow" without. VTK misplaces
shadows in a window that is not square; "pbr_square" draws a square and crops it.
"""

import os
from typing import Any

os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkFloatArray, vtkPoints, vtkUnsignedCharArray, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkGlyph3DMapper,
    vtkLight,
    vtkPolyDataMapper,
    vtkRenderer,
    vtkRenderWindow,
)
from vtkmodules.vtkRenderingOpenGL2 import (
    vtkCameraPass,
    vtkRenderPassCollection,
    vtkSequencePass,
    vtkShadowMapPass,
    vtkTranslucentPass,
)

import scenes as S
import timing


def point_set(xyz: S.Array) -> vtkPolyData:
    points, data = vtkPoints(), vtkPolyData()
    points.SetData(numpy_to_vtk(xyz.astype(np.float32), deep=True))
    data.SetPoints(points)
    return data


def polydata(v: S.Array, n: S.Array, f: S.Array) -> vtkPolyData:
    data, cells = point_set(v), vtkCellArray()
    cells.SetData(3, numpy_to_vtkIdTypeArray(f.ravel().astype(np.int64), deep=True))
    data.SetPolys(cells)
    data.GetPointData().SetNormals(numpy_to_vtk(n.astype(np.float32), deep=True))
    return data


class VTK:
    def __init__(self, w: S.Workload, msaa: int, variant: str) -> None:
        self.w, self.pbr = w, variant.startswith("pbr")
        self.sets: list[tuple[vtkActor, vtkPolyData, vtkFloatArray, S.Array, S.Array]] = []
        self.singles: list[tuple[vtkMatrix4x4, S.Array]] = []
        self.renderer = vtkRenderer()
        for group in w.groups():
            if group.own_mesh:
                self.add_single(group, group.own_mesh)
            else:
                self.add_bodies(group)
        ground = vtkPolyDataMapper()
        ground.SetInputData(polydata(*S.ground_mesh(w.ground)))
        self.add_actor(ground).GetProperty().SetColor(S.GROUND_RGB)
        light = vtkLight()
        light.SetPosition(-S.LIGHT_DIR * w.ground * 2)
        light.SetIntensity(2.5 if self.pbr else 0.8)
        self.renderer.AddLight(light)
        shadows = "noshadow" not in variant
        if shadows:
            self.add_shadow_passes()
        self.camera = self.renderer.GetActiveCamera()
        self.camera.SetViewUp(0, 0, 1)
        rows = w.width if variant == "pbr_square" else w.height
        self.crop = (0, (rows - w.height) // 2, w.width - 1, (rows + w.height) // 2 - 1)
        self.camera.SetViewAngle(
            2 * np.degrees(np.arctan(np.tan(np.radians(S.FOVY / 2)) * rows / w.height))
        )
        self.camera.SetFocalPoint(w.target)
        self.camera.SetPosition(w.eyes[0])
        self.camera.SetClippingRange(S.NEAR, S.FAR)
        self.window = vtkRenderWindow()
        self.window.SetOffScreenRendering(True)
        self.window.SetSize(w.width, rows)
        self.window.SetMultiSamples(msaa)
        self.window.SwapBuffersOff()
        self.window.AddRenderer(self.renderer)
        self.buffers = [(vtkUnsignedCharArray(), vtkFloatArray()) for _ in w.eyes]
        self.shadows = shadows

    @property
    def info(self) -> dict[str, Any]:
        lines = (line.partition(":") for line in self.window.ReportCapabilities().splitlines())
        caps = {name.strip(): value.strip() for name, _, value in lines}
        return {
            "peer": "vtk",
            "version": vtkVersion.GetVTKVersion(),
            "shadows": self.shadows,
            "gl_renderer": caps["OpenGL renderer string"],
            "gl_version": caps["OpenGL version string"],
            "window": self.window.GetClassName(),
        }

    def add_actor(self, mapper: vtkPolyDataMapper | vtkGlyph3DMapper) -> vtkActor:
        actor = vtkActor()
        actor.SetMapper(mapper)
        look = actor.GetProperty()
        look.BackfaceCullingOn()
        if self.pbr:
            look.SetInterpolationToPBR()
            look.SetRoughness(0.5)
        else:
            look.SetInterpolationToPhong()
            look.SetAmbient(0.25)
        self.renderer.AddActor(actor)
        return actor

    def add_single(self, group: S.Group, mesh: S.Triangles) -> None:
        (i,) = group.ids
        poses = np.tile(np.eye(4), (S.POSE_FRAMES, 1, 1))
        poses[:, :3, :3], poses[:, :3, 3] = S.rotations(self.w.quat[:, i]), self.w.pos[:, i]
        mapper, matrix = vtkPolyDataMapper(), vtkMatrix4x4()
        mapper.SetInputData(polydata(*mesh))
        mapper.StaticOn()
        matrix.DeepCopy(poses[0].ravel())
        actor = self.add_actor(mapper)
        actor.SetUserMatrix(matrix)
        actor.GetProperty().SetColor(S.COLOURS[self.w.colour[i]])
        if group.moves:
            self.singles.append((matrix, poses.reshape(-1, 16)))

    def add_bodies(self, group: S.Group) -> None:
        ids = group.ids
        pos, quat = (np.ascontiguousarray(a[:, ids], np.float32) for a in (self.w.pos, self.w.quat))
        data = point_set(pos[0])
        orientation = numpy_to_vtk(quat[0], deep=True)
        orientation.SetName("quat")
        data.GetPointData().AddArray(orientation)
        data.GetPointData().SetScalars(
            numpy_to_vtk((S.COLOURS[self.w.colour[ids]] * 255).astype(np.uint8), deep=True)
        )
        mapper = vtkGlyph3DMapper()
        mapper.SetInputData(data)
        mapper.SetSourceData(polydata(*S.mesh(group.shape)))
        mapper.ScalingOff()
        mapper.SetOrientationModeToQuaternion()
        mapper.SetOrientationArray("quat")
        actor = self.add_actor(mapper)
        actor.GetProperty().SetOpacity(self.w.alpha)
        if group.moves:
            self.sets.append((actor, data, orientation, pos, quat))

    def add_shadow_passes(self) -> None:
        shadows, passes = vtkShadowMapPass(), vtkRenderPassCollection()
        sequence, camera = vtkSequencePass(), vtkCameraPass()
        shadows.GetShadowMapBakerPass().SetResolution(self.w.shadow_size)
        passes.AddItem(shadows.GetShadowMapBakerPass())
        passes.AddItem(shadows)
        if self.w.alpha < 1:  # unsorted, and without shadows
            passes.AddItem(vtkTranslucentPass())
        sequence.SetPasses(passes)
        camera.SetDelegatePass(sequence)
        self.renderer.SetPass(camera)

    def step(self, k: int) -> timing.Pictures:
        w = self.w
        for actor, data, orientation, pos, quat in self.sets:
            vtk_to_numpy(data.GetPoints().GetData())[:] = pos[k]
            vtk_to_numpy(orientation)[:] = quat[k]
            data.GetPoints().Modified()
            orientation.Modified()
            actor.Modified()  # without it the shadow map goes stale
        for matrix, poses in self.singles:
            matrix.DeepCopy(poses[k])
        rgbs, depths = [], []
        for eye, (rgb, depth) in zip(w.eyes, self.buffers, strict=True):
            self.camera.SetPosition(eye)
            self.window.Render()
            self.window.GetRGBACharPixelData(*self.crop, 0, rgb, 0)
            rgbs.append(vtk_to_numpy(rgb).reshape(w.height, w.width, 4)[::-1, :, :3])
            if w.depth:
                self.window.GetZbufferData(*self.crop, depth)
                depths.append(vtk_to_numpy(depth).reshape(w.height, w.width)[::-1])
        return rgbs, depths


if __name__ == "__main__":
    timing.main(VTK, ("pbr", "phong", "pbr_square", "pbr_noshadow"))
