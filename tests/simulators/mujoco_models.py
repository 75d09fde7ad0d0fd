"""Models that between them use all that the MuJoCo adapter mirrors."""

ZOO = """
<mujoco>
  <visual><quality offsamples="0"/></visual>
  <statistic center="0 0 .3" extent="2.4"/>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".4 .6 .8" rgb2="0 0 0" width="16" height="96"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1=".2 .3 .4" rgb2=".3 .4 .5" width="64"
             height="64"/>
    <material name="floor" texture="tiles" texuniform="true" texrepeat="2 2"/>
    <material name="red" rgba=".8 .15 .1 1" shininess=".9"/>
    <mesh name="wedge" vertex="-.2 -.2 0  .2 -.2 0  .2 .2 0  -.2 .2 0  -.2 -.2 .4  -.2 .2 .3"/>
    <hfield name="hills" nrow="3" ncol="4" size=".5 .35 .3 .1"
            elevation="0 .2 1 .1  .5 0 .3 .9  .1 .8 0 .4"/>
  </asset>
  <worldbody>
    <light pos="-1 -2 4" dir=".3 .5 -1" directional="true"/>
    <camera name="plain" pos="0 -3.2 2" xyaxes="1 0 0 0 .5 .87" fovy="40"/>
    <camera name="shifted" pos="0 -3.2 2" xyaxes="1 0 0 0 .5 .87" resolution="160 120"
            sensorsize=".004 .003" focalpixel="150 170" principalpixel="14 -9"/>
    <camera name="flat" pos="0 -3.2 2" xyaxes="1 0 0 0 .5 .87" orthographic="true" fovy="2.5"/>
    <geom name="floor" type="plane" size="0 0 .1" material="floor"/>
    <geom name="hills" type="hfield" hfield="hills" pos="-1 .9 .15" rgba=".4 .6 .3 1"/>
    <geom name="sign" type="plane" size=".3 .2 .1" pos="1.2 1.2 .5" euler="70 0 0" contype="0"
          conaffinity="0"/>
    <geom name="hull" type="box" size=".3 .3 .3" pos="0 -1 .3" group="3" contype="0"
          conaffinity="0"/>
    <geom name="unseen" size=".3" pos=".6 -1 .3" rgba="1 1 1 0" contype="0" conaffinity="0"/>
    <geom name="post" type="cylinder" size=".1 .1" pos=".3 .9 .9" euler="90 0 0"/>
    <site name="anchor" pos="-.1 .9 .6" size=".04"/>
    <site name="weight" pos=".7 .9 .5" type="box" size=".08 .06 .05" rgba="1 .8 .1 1"/>
    <site name="over" pos=".3 .9 1.2" group="4"/>
    <body name="ball" pos="-1.1 -.3 .5"><freejoint/><geom size=".22" material="red"/></body>
    <body name="egg" pos="-.5 -.4 .6" euler="20 40 0">
      <freejoint/><geom type="ellipsoid" size=".12 .18 .27" rgba=".9 .9 .85 1"/>
    </body>
    <body name="hammer" pos=".1 -.1 .6" euler="30 60 10">
      <freejoint/>
      <geom type="capsule" size=".08 .25" rgba=".2 .4 .8 1"/>
      <geom type="capsule" size=".1 .32" pos=".2 0 0" rgba=".2 .7 .7 1"/>
      <geom type="box" size=".2 .1 .07" pos="0 0 .35" material="red" rgba=".9 .6 .1 1"/>
      <camera name="riding" pos="0 -1.6 0" xyaxes="1 0 0 0 0 1" fovy="70"/>
    </body>
    <body name="can" pos="1 -.4 .4" euler="50 20 0">
      <freejoint/><geom type="cylinder" size=".16 .2" rgba=".6 .3 .7 1"/>
    </body>
    <body name="wedge" pos="1.3 .3 .2" euler="0 0 40">
      <freejoint/><geom type="mesh" mesh="wedge" rgba=".3 .7 .3 1"/>
    </body>
  </worldbody>
  <tendon>
    <spatial name="cord" width=".025" rgba=".9 .3 .6 1">
      <site site="anchor"/><geom geom="post" sidesite="over"/><site site="weight"/>
    </spatial>
  </tendon>
</mujoco>
"""

FLEXES = """
<mujoco>
  <visual><quality offsamples="0"/></visual>
  <statistic center="0 0 .4" extent="1.3"/>
  <worldbody>
    <geom type="plane" size="3 3 .1"/>
    <flexcomp name="cloth" type="grid" dim="2" count="5 5 1" spacing=".15 .15 .15" pos="-.6 0 .7"
              radius=".02" rgba=".8 .2 .2 1">
      <edge equality="true"/><pin id="0 4 20"/>
    </flexcomp>
    <flexcomp name="jelly" type="grid" dim="3" count="3 3 3" spacing=".15 .15 .15" pos=".6 0 .3"
              radius=".01" rgba=".2 .7 .3 1">
      <edge equality="true"/>
    </flexcomp>
    <flexcomp name="rope" type="grid" dim="1" count="6 1 1" spacing=".15 .15 .15" pos="0 -.5 .6"
              radius=".03" rgba=".9 .8 .2 1">
      <edge equality="true"/><pin id="0 5"/>
    </flexcomp>
  </worldbody>
</mujoco>
"""

# MuJoCo's renderer leaves flexes out of a model that has a skin.
SKIN = """
<mujoco>
  <visual><quality offsamples="0"/></visual>
  <statistic center=".3 .4 .8" extent=".6"/>
  <worldbody>
    <body name="upper" pos="0 .4 .9" euler="0 10 0">
      <geom size=".01"/>
      <body name="lower" pos=".3 0 0"><joint axis="0 1 0"/><geom size=".01" pos=".3 0 0"/></body>
    </body>
  </worldbody>
  <deformable>
    <skin name="sleeve" rgba=".3 .4 .9 1" inflate=".02"
          vertex="0 .3 .8  0 .5 .8  0 .4 1.1  .3 .4 1  .7 .4 .9"
          face="0 2 1  0 3 2  1 2 3  0 4 3  1 3 4  0 1 4">
      <bone body="upper" bindpos="0 .4 .9" bindquat=".98 0 .2 0" vertid="0 1 2 3"
            vertweight="1 1 1 .5"/>
      <bone body="lower" bindpos=".3 .4 .9" bindquat="1 0 0 0" vertid="3 4" vertweight=".5 1"/>
    </skin>
  </deformable>
</mujoco>
"""


def painted(kind, uniform):
    """Every shape with one texture, and a sky, under light that leaves colours as they are."""
    shapes = [
        'type="sphere" size=".3"',
        'type="ellipsoid" size=".2 .3 .4"',
        'type="capsule" size=".2 .25"',
        'type="cylinder" size=".25 .35"',
        'type="box" size=".2 .3 .4"',
        'type="mesh" mesh="gem"',
        'type="mesh" mesh="mapped"' if kind == "2d" else 'type="box" size=".3 .3 .3"',
        'type="hfield" hfield="hill"',
    ]
    geoms = "".join(
        f'<geom {shape} pos="{i % 4 - 1.5} {i // 4 * 1.3 - 0.8} .5" euler="{10 * i} 20 {25 * i}"'
        ' material="paint"/>'
        for i, shape in enumerate(shapes)
    )
    if kind == "2d":
        geoms += '<geom type="plane" size="0 0 1" material="paint" pos=".2 .1 -.1"/>'
        geoms += '<geom type="plane" size="1.3 .7 1" material="paint" pos=".3 -.6 0"/>'
    return f"""
<mujoco>
  <visual>
    <quality offsamples="0"/><map haze="0"/>
    <headlight ambient="1 1 1" diffuse="0 0 0" specular="0 0 0"/>
  </visual>
  <asset>
    <texture name="sky" type="skybox" builtin="flat" width="64" height="384"/>
    <texture name="paint" type="{kind}" builtin="flat" width="64" height="64"/>
    <material name="paint" texture="paint" texrepeat=".7 1.3" texuniform="{uniform}"/>
    <mesh name="gem" vertex=".4 0 0  -.3 0 0  0 .35 0  0 -.25 0  0 0 .5  0 0 -.3"/>
    <mesh name="mapped" vertex=".4 0 0  -.3 -.3 0  -.3 .4 0  0 0 .5" texcoord="0 0  1 0  0 1  1 1"
          face="0 1 2  0 3 1  1 3 2  2 3 0"/>
    <hfield name="hill" nrow="2" ncol="3" size=".4 .3 .2 .1" elevation="0 1 0  .3 .5 1"/>
  </asset>
  <worldbody>
    <camera name="eye" pos="0 -2.6 2.8" xyaxes="1 0 0 0 .7 .72" fovy="50"/>
    {geoms}
  </worldbody>
</mujoco>
"""
