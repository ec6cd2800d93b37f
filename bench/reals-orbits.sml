(* Integrates the orbits of eight bodies, written with records of reals as one would write the physics. *)
structure Main =
struct
   type vec = {x : real, y : real, z : real}
   type body = {mass : real, position : vec, velocity : vec}

   fun add (a : vec, b : vec) = {x = #x a + #x b, y = #y a + #y b, z = #z a + #z b}
   fun scale (k, a : vec) = {x = k * #x a, y = k * #y a, z = k * #z a}
   fun dot (a : vec, b : vec) = #x a * #x b + #y a * #y b + #z a * #z b

   fun pull (on : vec) ({mass, position, ...} : body, total) =
      let
         val towards = add (position, scale (~1.0, on))
         val squared = dot (towards, towards) + 0.01
      in
         add (total, scale (mass / (squared * Math.sqrt squared), towards))
      end

   fun step bodies =
      Vector.map
         (fn {mass, position, velocity} =>
            let
               val velocity = add (velocity, scale (0.001, Vector.foldl (pull position) {x = 0.0, y = 0.0, z = 0.0} bodies))
            in
               {mass = mass, position = add (position, scale (0.001, velocity)), velocity = velocity}
            end)
         bodies

   fun planet n =
      {mass = if n = 0 then 50.0 else 0.01, position = {x = real n, y = 0.0, z = 0.1 * real (n mod 3)},
       velocity = {x = 0.0, y = if n = 0 then 0.0 else Math.sqrt (50.0 / real n), z = 0.0}}

   fun doit rounds =
      let
         fun loop (0, bodies) = bodies
           | loop (k, bodies) = loop (k - 1, step bodies)
         fun energy ({mass, velocity, ...} : body, total) = total + 0.5 * mass * dot (velocity, velocity)
      in
         print (Real.fmt (StringCvt.FIX (SOME 6)) (Vector.foldl energy 0.0 (loop (100 * rounds, Vector.tabulate (8, planet)))) ^ "\n")
      end
end
