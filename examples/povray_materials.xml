<!-- oriel render examples/povray_materials.xml -o balls.png -->
<node id="samples">
  <materialRaytrace id="chalk">
    <colorFilter r="0.9" g="0.88" b="0.8" filter="0"/>
    <finish ambient="0.1" diffuse="0.8"/>
    <interior ior="-1"/>
  </materialRaytrace>
  <materialRaytrace id="red plastic">
    <colorFilter r="0.8" g="0.05" b="0.03" filter="0"/>
    <finish ambient="0.1" diffuse="0.8" phong="0.7"/>
    <interior ior="-1"/>
  </materialRaytrace>
  <materialRaytrace id="brass">
    <colorFilter r="0.9" g="0.7" b="0.3" filter="0"/>
    <finish diffuse="0.6" brilliance="3" specular="0.9" roughness="0.01" metallic="true" reflection="0.35"/>
    <interior ior="-1"/>
  </materialRaytrace>
  <materialRaytrace id="amber">
    <colorFilter r="1" g="0.7" b="0.3" filter="0.85"/>
    <finish diffuse="0.2" specular="0.8" roughness="0.003" reflection="0.1"/>
    <interior ior="1.55" fade_distance="2" fade_power="1001"/>
  </materialRaytrace>
  <materialRaytrace id="clear glass">
    <colorFilter r="1" g="1" b="1" filter="0.96"/>
    <finish specular="0.8" roughness="0.002" reflection="0.05"/>
    <interior ior="1.5" caustics="0.5"/>
  </materialRaytrace>
</node>
