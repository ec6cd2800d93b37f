(* Sums a series exactly, whose terms grow to thousands of digits, and follows Collatz paths, which stay small. *)
structure Main =
struct
   fun gcd (a : IntInf.int, 0) = a
     | gcd (a, b) = gcd (b, a mod b)

   fun harmonic (0, numerator, denominator) = numerator * IntInf.pow (10, 40) div denominator
     | harmonic (n, numerator, denominator) =
          let
             val common = gcd (denominator, n)
          in
             harmonic (n - 1, numerator * (n div common) + denominator div common, denominator * (n div common))
          end

   fun collatz (1 : IntInf.int, steps) = steps
     | collatz (n, steps) = collatz (if n mod 2 = 0 then n div 2 else 3 * n + 1, steps + 1)

   fun longest (0, _, best) = best
     | longest (n, from, best) = longest (n - 1, from + 1, Int.max (best, collatz (from, 0)))

   fun doit rounds =
      let
         fun loop (0, total) = total
           | loop (k, total) =
                loop (k - 1, total + harmonic (IntInf.fromInt (3000 + k mod 10), 0, 1)
                             + IntInf.fromInt (longest (1000, IntInf.fromInt k * 1000, 0)))
      in
         print (IntInf.toString (loop (rounds, 0)) ^ "\n")
      end
end
