(* Writes a text, splits it into words, counts them in a hash table and formats a report. *)
structure Main =
struct
   val syllables = Vector.fromList ["an", "Bel", "cor", "du", "Est", "fi", "gra", "hom", "il", "ju", "ka"]

   fun word n = Vector.sub (syllables, n mod 11) ^ (if n < 11 then "" else word (n div 11))

   fun text seed =
      String.concatWith " " (List.tabulate (5000, fn i => word ((i * i + seed) mod 1500) ^ (if i mod 7 = 0 then "," else "")))

   fun hash s = CharVector.foldl (fn (c, h) => h * 0w33 + Word.fromInt (ord c)) 0w5381 s

   fun count table s =
      let
         val bucket = Word.toInt (hash s mod Word.fromInt (Array.length table))
      in
         case List.find (fn (other, _) => other = s) (Array.sub (table, bucket)) of
            SOME (_, seen) => seen := !seen + 1
          | NONE => Array.update (table, bucket, (s, ref 1) :: Array.sub (table, bucket))
      end

   fun report seed =
      let
         val table = Array.array (509, [])
         fun line (s, seen) = concat [StringCvt.padRight #"." 16 s, Int.toString (!seen), "\n"]
      in
         app (count table o String.map Char.toLower) (String.tokens (not o Char.isAlpha) (text seed));
         concat (Array.foldr (fn (bucket, lines) => map line bucket @ lines) [] table)
      end

   fun doit rounds =
      let
         fun loop (0, digest) = digest
           | loop (k, digest) = loop (k - 1, digest * 0w31 + hash (report (k mod 1000)))
      in
         print (Word.toString (loop (rounds, 0w0)) ^ "\n")
      end
end
