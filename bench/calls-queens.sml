(* Counts the placements of ten queens, and takes Takeuchi's function: small, deep recursions. *)
structure Main =
struct
   fun safe (_, _, []) = true
     | safe (column, distance, other :: rest) =
          column <> other andalso abs (column - other) <> distance andalso safe (column, distance + 1, rest)

   fun queens (size, 0, _) = 1
     | queens (size, left, placed) =
          let
             fun try column =
                if column = size then 0
                else (if safe (column, 1, placed) then queens (size, left - 1, column :: placed) else 0)
                     + try (column + 1)
          in
             try 0
          end

   fun tak (x, y, z) = if y < x then tak (tak (x - 1, y, z), tak (y - 1, z, x), tak (z - 1, x, y)) else z

   fun doit rounds =
      let
         fun loop (0, total) = total
           | loop (k, total) = loop (k - 1, (total + queens (10, 10 - k mod 2, []) + tak (24 + k mod 2, 16, 8)) mod 1000003)
      in
         print (Int.toString (loop (rounds, 0)) ^ "\n")
      end
end
