"""Result in, Plotly figure out. Import from the module that draws the chart."""
