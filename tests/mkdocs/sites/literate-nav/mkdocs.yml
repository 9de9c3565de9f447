site_name: Literate nav
theme: material
plugins: [literate-nav]
