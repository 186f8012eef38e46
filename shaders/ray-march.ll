; An R600 pixel shader that ray-marches a gold ball in a carved cube, on a polished floor.
;
;     ll2spv-run shaders/ray-march.ll --on vulkan --image 960x540 --save output=ray-march.png \
;         --set cb0=f32:3.4,2.6,5.6,1.55,-0.48,0.64,0.6,1.25
;
; Register 0 is the pixel's centre and the picture's size: (x, y, width, height).
; Constant buffer 0 holds two vec4: the eye and its focal length, then the unit vector towards the sun and the
; radius of the hollow in the cube.
;
; The six pixels below are sky, ball, cube, floor, ring and pearl. The check's error bounds grow along a march
; until most pixels are left out, so the test gives the CPU reference's values, to within about 1%.
; entry: main
; global: 6
; set cb0 = f32:3.4,2.6,5.6,1.55,-0.48,0.64,0.6,1.25
; set input = f32:8.5,1.5,96,54,46.5,25.5,96,54,40.5,13.5,96,54,34.5,48.5,96,54,84.5,25.5,96,54,17.5,27.5,96,54
; expect output = f32:0.9444,0.8153,0.712,1,0.7362,0.5272,0.1764,1,1.1642,0.6589,0.5875,1,0.2224,0.2973,0.4184,1,0,0.6181,0.6527,1,0.3148,0.454,0.6893,1 ulp 100000

target triple = "r600--"

%vec3 = type <3 x float>

; Vectors

define internal %vec3 @splat(float %x) {
  %first = insertelement %vec3 poison, float %x, i32 0
  %all = shufflevector %vec3 %first, %vec3 poison, <3 x i32> zeroinitializer
  ret %vec3 %all
}

define internal %vec3 @scale(%vec3 %vector, float %factor) {
  %factors = call %vec3 @splat(float %factor)
  %scaled = fmul %vec3 %vector, %factors
  ret %vec3 %scaled
}

; start + direction * distance
define internal %vec3 @along(%vec3 %start, %vec3 %direction, float %distance) {
  %step = call %vec3 @scale(%vec3 %direction, float %distance)
  %end = fadd %vec3 %start, %step
  ret %vec3 %end
}

define internal %vec3 @mix(%vec3 %from, %vec3 %to, float %share) {
  %change = fsub %vec3 %to, %from
  %mixed = call %vec3 @along(%vec3 %from, %vec3 %change, float %share)
  ret %vec3 %mixed
}

define internal float @dot(%vec3 %a, %vec3 %b) {
  %products = fmul %vec3 %a, %b
  %sum = call float @llvm.vector.reduce.fadd.v3f32(float -0.0, %vec3 %products)
  ret float %sum
}

define internal float @length(%vec3 %vector) {
  %square = call float @dot(%vec3 %vector, %vec3 %vector)
  %length = call float @llvm.sqrt.f32(float %square)
  ret float %length
}

define internal %vec3 @normalize(%vec3 %vector) {
  %length = call float @length(%vec3 %vector)
  %inverse = fdiv float 1.0, %length
  %unit = call %vec3 @scale(%vec3 %vector, float %inverse)
  ret %vec3 %unit
}

define internal %vec3 @cross(%vec3 %a, %vec3 %b) {
  %a.yzx = shufflevector %vec3 %a, %vec3 poison, <3 x i32> <i32 1, i32 2, i32 0>
  %b.yzx = shufflevector %vec3 %b, %vec3 poison, <3 x i32> <i32 1, i32 2, i32 0>
  %left = fmul %vec3 %a, %b.yzx
  %right = fmul %vec3 %a.yzx, %b
  %zxy = fsub %vec3 %left, %right
  %xyz = shufflevector %vec3 %zxy, %vec3 poison, <3 x i32> <i32 1, i32 2, i32 0>
  ret %vec3 %xyz
}

define internal float @saturate(float %x) {
  %positive = call float @llvm.maxnum.f32(float %x, float 0.0)
  %saturated = call float @llvm.minnum.f32(float %positive, float 1.0)
  ret float %saturated
}

; Constant buffer 0 is address space 8, and null is its first byte.

define internal %vec3 @constant.xyz(i32 %index) {
  %address = getelementptr <4 x float>, ptr addrspace(8) null, i32 %index
  %value = load <4 x float>, ptr addrspace(8) %address
  %xyz = shufflevector <4 x float> %value, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  ret %vec3 %xyz
}

define internal float @constant.w(i32 %index) {
  %address = getelementptr <4 x float>, ptr addrspace(8) null, i32 %index
  %value = load <4 x float>, ptr addrspace(8) %address
  %w = extractelement <4 x float> %value, i32 3
  ret float %w
}

; Shapes: each returns the distance from a point to its surface.

define internal float @sphere(%vec3 %point, %vec3 %centre, float %radius) {
  %offset = fsub %vec3 %point, %centre
  %length = call float @length(%vec3 %offset)
  %distance = fsub float %length, %radius
  ret float %distance
}

define internal float @ball(%vec3 %point) {
  %distance = call float @sphere(%vec3 %point, %vec3 <float 0.0, float 1.0, float 0.0>, float 0.6875)
  ret float %distance
}

; A cube with rounded edges, less a sphere.
define internal float @cube(%vec3 %point) {
  %offset = fsub %vec3 %point, <float 0.0, float 1.0, float 0.0>
  %folded = call %vec3 @llvm.fabs.v3f32(%vec3 %offset)
  %beyond = fsub %vec3 %folded, <float 0.875, float 0.875, float 0.875>
  %outside = call %vec3 @llvm.maxnum.v3f32(%vec3 %beyond, %vec3 zeroinitializer)
  %solid = call float @sphere(%vec3 %outside, %vec3 zeroinitializer, float 0.125)
  %radius = call float @constant.w(i32 1)
  %hollow = call float @sphere(%vec3 %offset, %vec3 zeroinitializer, float %radius)
  %inverted = fneg float %hollow
  %distance = call float @llvm.maxnum.f32(float %solid, float %inverted)
  ret float %distance
}

; A torus that stands on its edge.
define internal float @ring(%vec3 %point) {
  %offset = fsub %vec3 %point, <float 2.125, float 0.8125, float -1.25>
  %flat = insertelement %vec3 %offset, float 0.0, i32 2
  %radial = call float @sphere(%vec3 %flat, %vec3 zeroinitializer, float 0.59375)
  %level = insertelement %vec3 %offset, float 0.0, i32 1
  %section = insertelement %vec3 %level, float %radial, i32 0
  %distance = call float @sphere(%vec3 %section, %vec3 zeroinitializer, float 0.21875)
  ret float %distance
}

define internal float @pearl(%vec3 %point) {
  %distance = call float @sphere(%vec3 %point, %vec3 <float -1.75, float 0.5625, float 1.625>, float 0.5625)
  ret float %distance
}

define internal float @scene(%vec3 %point) {
  %floor = extractelement %vec3 %point, i32 1
  %ball = call float @ball(%vec3 %point)
  %cube = call float @cube(%vec3 %point)
  %ring = call float @ring(%vec3 %point)
  %pearl = call float @pearl(%vec3 %point)
  %middle = call float @llvm.minnum.f32(float %ball, float %cube)
  %sides = call float @llvm.minnum.f32(float %ring, float %pearl)
  %shapes = call float @llvm.minnum.f32(float %middle, float %sides)
  %distance = call float @llvm.minnum.f32(float %shapes, float %floor)
  ret float %distance
}

; Surfaces

; The floor's colour and shine. The tiles blur with distance, so that they do not shimmer at the horizon.
define internal <4 x float> @tiles(%vec3 %point) {
  %phase = fmul %vec3 %point, <float 2.5, float 0.0, float 2.5>
  %waves = call %vec3 @llvm.sin.v3f32(%vec3 %phase)
  %across = extractelement %vec3 %waves, i32 0
  %deep = extractelement %vec3 %waves, i32 2
  %checks = fmul float %across, %deep
  %square = call float @dot(%vec3 %point, %vec3 %point)
  %spread = call float @llvm.fmuladd.f32(float %square, float 0.001953125, float 0.03125)
  %edge = fdiv float %checks, %spread
  %centred = fadd float %edge, 0.5
  %share = call float @saturate(float %centred)
  %colour = call %vec3 @mix(%vec3 <float 0.03125, float 0.046875, float 0.078125>,
                            %vec3 <float 0.375, float 0.375, float 0.375>, float %share)
  %material = shufflevector %vec3 %colour, %vec3 <float 0.1875, float poison, float poison>,
                            <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x float> %material
}

; The colour and shine of whichever shape the point touches.
define internal <4 x float> @material(%vec3 %point) {
  %ball = call float @ball(%vec3 %point)
  %cube = call float @cube(%vec3 %point)
  %ring = call float @ring(%vec3 %point)
  %pearl = call float @pearl(%vec3 %point)
  %on.ball = fcmp olt float %ball, 0.00390625
  %on.cube = fcmp olt float %cube, 0.00390625
  %on.ring = fcmp olt float %ring, 0.00390625
  %on.pearl = fcmp olt float %pearl, 0.00390625
  %tiles = call <4 x float> @tiles(%vec3 %point)
  %gold = select i1 %on.ball, <4 x float> <float 1.0, float 0.5625, float 0.0625, float 0.4375>, <4 x float> %tiles
  %red = select i1 %on.cube, <4 x float> <float 0.75, float 0.0625, float 0.03125, float 0.03125>, <4 x float> %gold
  %teal = select i1 %on.ring, <4 x float> <float 0.0, float 0.4375, float 0.5, float 0.0625>, <4 x float> %red
  %silver = select i1 %on.pearl, <4 x float> <float 0.5, float 0.625, float 0.75, float 0.875>, <4 x float> %teal
  ret <4 x float> %silver
}

; Adds one corner of a small tetrahedron to an estimate of the scene's gradient.
define internal %vec3 @probe(%vec3 %sum, %vec3 %point, %vec3 %corner) {
  %nearby = call %vec3 @along(%vec3 %point, %vec3 %corner, float 0.00390625)
  %distance = call float @scene(%vec3 %nearby)
  %total = call %vec3 @along(%vec3 %sum, %vec3 %corner, float %distance)
  ret %vec3 %total
}

define internal %vec3 @normal(%vec3 %point) {
  %one = call %vec3 @probe(%vec3 zeroinitializer, %vec3 %point, %vec3 <float 1.0, float 1.0, float 1.0>)
  %two = call %vec3 @probe(%vec3 %one, %vec3 %point, %vec3 <float 1.0, float -1.0, float -1.0>)
  %three = call %vec3 @probe(%vec3 %two, %vec3 %point, %vec3 <float -1.0, float 1.0, float -1.0>)
  %four = call %vec3 @probe(%vec3 %three, %vec3 %point, %vec3 <float -1.0, float -1.0, float 1.0>)
  %normal = call %vec3 @normalize(%vec3 %four)
  ret %vec3 %normal
}

; Light

; How far a ray goes before it meets a surface: 40 or more if it meets none.
define internal float @march(%vec3 %start, %vec3 %direction) {
entry:
  br label %step

step:
  %count = phi i32 [ 0, %entry ], [ %count.next, %step ]
  %distance = phi float [ 0.0, %entry ], [ %distance.next, %step ]
  %point = call %vec3 @along(%vec3 %start, %vec3 %direction, float %distance)
  %gap = call float @scene(%vec3 %point)
  %distance.next = fadd float %distance, %gap
  %count.next = add i32 %count, 1
  %is.clear = fcmp ogt float %gap, 0.0009765625
  %is.near = fcmp olt float %distance.next, 40.0
  %has.steps = icmp ult i32 %count.next, 192
  %is.flying = and i1 %is.clear, %is.near
  %goes.on = and i1 %is.flying, %has.steps
  br i1 %goes.on, label %step, label %done

done:
  ret float %distance.next
}

; How much of the sun a point sees. A near miss gives a soft edge.
define internal float @sunshine(%vec3 %start, %vec3 %sun) {
entry:
  br label %step

step:
  %distance = phi float [ 0.03125, %entry ], [ %distance.next, %step ]
  %angle = phi float [ 1.0, %entry ], [ %angle.next, %step ]
  %point = call %vec3 @along(%vec3 %start, %vec3 %sun, float %distance)
  %gap = call float @scene(%vec3 %point)
  %miss = fdiv float %gap, %distance
  %angle.next = call float @llvm.minnum.f32(float %angle, float %miss)
  %stride = call float @llvm.maxnum.f32(float %gap, float 0.03125)
  %distance.next = fadd float %distance, %stride
  %is.clear = fcmp ogt float %gap, 0.0
  %is.near = fcmp olt float %distance.next, 5.0
  %goes.on = and i1 %is.clear, %is.near
  br i1 %goes.on, label %step, label %done

done:
  %sharpened = fmul float %angle.next, 12.0
  %share = call float @saturate(float %sharpened)
  ret float %share
}

define internal %vec3 @sky(%vec3 %direction) {
  %height = extractelement %vec3 %direction, i32 1
  %stretched = fmul float %height, 3.0
  %share = call float @saturate(float %stretched)
  %colour = call %vec3 @mix(%vec3 <float 0.9375, float 0.6875, float 0.5>,
                            %vec3 <float 0.125, float 0.28125, float 0.625>, float %share)
  ret %vec3 %colour
}

; The light that leaves a matt or glossy surface: sun, sky, and a highlight along the mirrored ray.
define internal %vec3 @shade(%vec3 %point, %vec3 %normal, %vec3 %mirrored, %vec3 %paint) {
  %sun = call %vec3 @constant.xyz(i32 1)
  %sunshine = call float @sunshine(%vec3 %point, %vec3 %sun)
  %sunlight = call %vec3 @scale(%vec3 <float 1.25, float 1.0625, float 0.875>, float %sunshine)

  ; The less room there is above a point, the less of the sky it sees.
  %above = call %vec3 @along(%vec3 %point, %vec3 %normal, float 0.25)
  %room = call float @scene(%vec3 %above)
  %openness = call float @llvm.fmuladd.f32(float %room, float 3.0, float 0.25)
  %skylight = call %vec3 @scale(%vec3 <float 0.21875, float 0.25, float 0.34375>, float %openness)

  %cosine = call float @dot(%vec3 %normal, %vec3 %sun)
  %facing = call float @llvm.maxnum.f32(float %cosine, float 0.0)
  %light = call %vec3 @along(%vec3 %skylight, %vec3 %sunlight, float %facing)
  %matt = fmul %vec3 %light, %paint

  %aim = call float @dot(%vec3 %mirrored, %vec3 %sun)
  %glint = call float @llvm.maxnum.f32(float %aim, float 0.0)
  %highlight = call float @llvm.powi.f32.i32(float %glint, i32 64)
  %colour = call %vec3 @along(%vec3 %matt, %vec3 %sunlight, float %highlight)
  ret %vec3 %colour
}

; Follows a ray to three surfaces at most. %weight is the share of the pixel that the ray still stands for.
define internal %vec3 @trace(%vec3 %eye, %vec3 %gaze) {
entry:
  br label %ray

ray:
  %count = phi i32 [ 0, %entry ], [ %count.next, %surface ]
  %start = phi %vec3 [ %eye, %entry ], [ %lifted, %surface ]
  %direction = phi %vec3 [ %gaze, %entry ], [ %mirrored, %surface ]
  %weight = phi %vec3 [ <float 1.0, float 1.0, float 1.0>, %entry ], [ %weight.next, %surface ]
  %colour = phi %vec3 [ zeroinitializer, %entry ], [ %colour.next, %surface ]
  %distance = call float @march(%vec3 %start, %vec3 %direction)

  ; Haze hides what is far away, and is all that a ray sees when it meets nothing.
  %reach = call float @llvm.fmuladd.f32(float %distance, float 0.0390625, float -0.3125)
  %depth = call float @saturate(float %reach)
  %clearness = fsub float 1.0, %depth
  %visibility = fmul float %clearness, %clearness
  %through = call %vec3 @scale(%vec3 %weight, float %visibility)
  %scattered = fsub %vec3 %weight, %through
  %sky = call %vec3 @sky(%vec3 %direction)
  %hazy = call %vec3 @llvm.fmuladd.v3f32(%vec3 %scattered, %vec3 %sky, %vec3 %colour)
  %is.seen = fcmp ogt float %visibility, 0.0
  br i1 %is.seen, label %surface, label %done

surface:
  %point = call %vec3 @along(%vec3 %start, %vec3 %direction, float %distance)
  %normal = call %vec3 @normal(%vec3 %point)
  %lifted = call %vec3 @along(%vec3 %point, %vec3 %normal, float 0.0078125)
  %approach = call float @dot(%vec3 %direction, %vec3 %normal)
  %rebound = fmul float %approach, -2.0
  %mirrored = call %vec3 @along(%vec3 %direction, %vec3 %normal, float %rebound)

  %material = call <4 x float> @material(%vec3 %point)
  %paint = shufflevector <4 x float> %material, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %shine = extractelement <4 x float> %material, i32 3
  %lit = call %vec3 @shade(%vec3 %lifted, %vec3 %normal, %vec3 %mirrored, %vec3 %paint)
  %reflected = call %vec3 @scale(%vec3 %through, float %shine)
  %absorbed = fsub %vec3 %through, %reflected
  %colour.next = call %vec3 @llvm.fmuladd.v3f32(%vec3 %absorbed, %vec3 %lit, %vec3 %hazy)

  ; Shiny surfaces are metal, and tint what they reflect.
  %is.metal = fcmp ogt float %shine, 0.25
  %tinted = fmul %vec3 %reflected, %paint
  %weight.next = select i1 %is.metal, %vec3 %tinted, %vec3 %reflected
  %count.next = add i32 %count, 1
  %goes.on = icmp ult i32 %count.next, 3
  br i1 %goes.on, label %ray, label %done

done:
  %result = phi %vec3 [ %hazy, %ray ], [ %colour.next, %surface ]
  ret %vec3 %result
}

; The direction from the eye through a pixel. Row 0 is at the top.
define internal %vec3 @gaze(%vec3 %eye, <4 x float> %pixel) {
  %line = fsub %vec3 <float 0.0, float 0.75, float 0.0>, %eye
  %forward = call %vec3 @normalize(%vec3 %line)
  %side = call %vec3 @cross(%vec3 %forward, %vec3 <float 0.0, float 1.0, float 0.0>)
  %right = call %vec3 @normalize(%vec3 %side)
  %down = call %vec3 @cross(%vec3 %forward, %vec3 %right)

  %size = shufflevector <4 x float> %pixel, <4 x float> poison, <4 x i32> <i32 2, i32 3, i32 2, i32 3>
  %middle = fmul <4 x float> %size, <float 0.5, float 0.5, float 0.0, float 0.0>
  %centred = fsub <4 x float> %pixel, %middle
  %x = extractelement <4 x float> %centred, i32 0
  %y = extractelement <4 x float> %centred, i32 1
  %height = extractelement <4 x float> %pixel, i32 3
  %focal.length = call float @constant.w(i32 0)
  %z = fmul float %focal.length, %height

  %ahead = call %vec3 @scale(%vec3 %forward, float %z)
  %column = call %vec3 @along(%vec3 %ahead, %vec3 %right, float %x)
  %target = call %vec3 @along(%vec3 %column, %vec3 %down, float %y)
  %gaze = call %vec3 @normalize(%vec3 %target)
  ret %vec3 %gaze
}

define amdgpu_ps void @main(<4 x float> inreg %pixel) {
  %eye = call %vec3 @constant.xyz(i32 0)
  %gaze = call %vec3 @gaze(%vec3 %eye, <4 x float> %pixel)
  %light = call %vec3 @trace(%vec3 %eye, %vec3 %gaze)

  ; A square root is close enough to a display's gamma.
  %positive = call %vec3 @llvm.maxnum.v3f32(%vec3 %light, %vec3 zeroinitializer)
  %encoded = call %vec3 @llvm.sqrt.v3f32(%vec3 %positive)
  %colour = shufflevector %vec3 %encoded, %vec3 <float 1.0, float poison, float poison>,
                          <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
  ret void
}

declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
declare float @llvm.powi.f32.i32(float, i32)
declare float @llvm.sqrt.f32(float)
declare float @llvm.vector.reduce.fadd.v3f32(float, %vec3)
declare %vec3 @llvm.fabs.v3f32(%vec3)
declare %vec3 @llvm.fmuladd.v3f32(%vec3, %vec3, %vec3)
declare %vec3 @llvm.maxnum.v3f32(%vec3, %vec3)
declare %vec3 @llvm.sin.v3f32(%vec3)
declare %vec3 @llvm.sqrt.v3f32(%vec3)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
